package dev.millrace.runtime.stream.io;

import dev.millrace.api.plan.Collect;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.dataflow.Operator;
import dev.millrace.runtime.dataflow.OperatorContext;
import dev.millrace.runtime.graph.Node;
import dev.millrace.runtime.stream.batch.ObjectBatch;
import dev.millrace.runtime.stream.plan.StepContext;
import dev.millrace.runtime.stream.plan.Translation;
import java.util.Arrays;

/** Hands records to {@code executeAndCollect}. */
public final class CollectTranslation implements Translation<Collect> {
  @Override
  public Class<Collect> operation() {
    return Collect.class;
  }

  @Override
  public Node translate(Collect collect, StepContext step) {
    return step.transform(
        null,
        () ->
            new Operator() {
              @Override
              public void open(OperatorContext context) {}

              @Override
              public void process(int edge, Batch batch) {
                ObjectBatch records = step.plan().inputs().get(edge).own(batch);
                collect
                    .receiver()
                    .accept(Arrays.asList(records.values()).subList(0, records.size()));
              }
            });
  }
}
