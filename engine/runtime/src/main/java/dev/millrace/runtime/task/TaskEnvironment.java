package dev.millrace.runtime.task;

import dev.millrace.runtime.exchange.ChannelId;
import dev.millrace.runtime.exchange.Outlet;
import dev.millrace.runtime.graph.Topology;
import dev.millrace.runtime.metrics.JobMetrics;
import dev.millrace.runtime.protocol.Command;
import dev.millrace.runtime.protocol.Report;
import dev.millrace.runtime.snapshot.LocalState;
import dev.millrace.runtime.storage.Storage;
import java.io.PrintStream;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * What the tasks of one worker share under one claim.
 *
 * @param background writes snapshots while the tasks go on
 * @param started opens once every task of the job has been restored
 */
public record TaskEnvironment(
    Topology topology,
    int maxParallelism,
    Command.Deploy deployment,
    Storage storage,
    LocalState localState,
    PrintStream standardOutput,
    JobMetrics metrics,
    Function<ChannelId, Outlet> outlets,
    Consumer<Report> coordinator,
    Executor background,
    CountDownLatch started,
    boolean restartsOnFailure) {}
