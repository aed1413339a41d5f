package com.example.fraud;

/** A card payment, at a time in epoch milliseconds. */
public record Payment(String card, long cents, long time) {}
