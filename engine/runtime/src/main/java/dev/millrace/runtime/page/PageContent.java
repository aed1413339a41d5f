package dev.millrace.runtime.page;

import dev.millrace.runtime.control.WorkerStatus.State;
import dev.millrace.runtime.graph.JobGraph;
import dev.millrace.runtime.graph.Node;
import dev.millrace.runtime.log.JobLog;
import dev.millrace.runtime.log.Timeline;
import dev.millrace.runtime.metrics.JobFigures;
import dev.millrace.runtime.protocol.Failure;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A job at one moment, as the live view gets it. The page works out rates from several of these.
 *
 * @param figures null while no records flow
 * @param timedSources the indexes of the sources that have watermarks
 */
public record PageContent(
    State state,
    @Nullable String problem,
    @Nullable JobFigures figures,
    List<Integer> timedSources,
    List<Timeline.Handover> handovers,
    List<RecentErrors.Entry> errors) {

  /** The graph is null until the program has been planned. */
  public static PageContent of(
      State state,
      @Nullable String problem,
      @Nullable JobGraph graph,
      @Nullable JobFigures figures,
      JobLog log,
      RecentErrors errors) {
    Timeline timeline = Timeline.EMPTY;
    String shown = problem;
    try {
      timeline = log.tail().state().placement().timeline();
    } catch (IOException | RuntimeException e) {
      shown = Failure.of("The job's storage", e).message();
    }
    List<Node> nodes = graph == null ? List.of() : graph.nodes();
    List<Integer> timed =
        IntStream.range(0, nodes.size())
            .filter(index -> nodes.get(index) instanceof Node.Read read && read.eventTime() != null)
            .boxed()
            .toList();
    return new PageContent(
        state, shown, figures, timed, timeline.handovers(), errors.newestFirst());
  }
}
