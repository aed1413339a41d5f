package dev.millrace.operator.model;

import org.jspecify.annotations.Nullable;

/**
 * What a job gets where its spec is silent.
 *
 * @param claimStorageClass null for the cluster's default class
 */
public record JobDefaults(
    String image, String claimSize, @Nullable String claimStorageClass, String claimAccessMode) {}
