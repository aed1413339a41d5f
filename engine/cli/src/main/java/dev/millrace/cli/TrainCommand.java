package dev.millrace.cli;

import dev.millrace.runtime.network.Credential;
import dev.millrace.runtime.network.Token;
import dev.millrace.runtime.worker.Rehearsal;
import java.io.IOException;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.function.IntSupplier;
import picocli.CommandLine.Command;

@Command(
    name = "train",
    hidden = true,
    description = "Loads the classes that jobs and workers need, for a class-data archive.")
final class TrainCommand implements Callable<Integer> {
  private final IntSupplier sampleRun;

  TrainCommand(IntSupplier sampleRun) {
    this.sampleRun = sampleRun;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    Credential credential = new Credential(new Token(UUID.randomUUID().toString()));
    Rehearsal.run(SampleJob.inJava(), credential);
    Rehearsal.run(SampleJob.inSql(), credential);
    return sampleRun.getAsInt();
  }
}
