package dev.millrace.runtime.stream.window;

import dev.millrace.api.state.ListState;
import dev.millrace.api.state.ListStateDescriptor;
import dev.millrace.api.typeinfo.Types;
import dev.millrace.runtime.stream.host.FunctionState;
import java.util.List;

/**
 * Tells in a snapshot that its windows have no timers, and that none of them has fired. A later
 * program may have another trigger or lateness, and so cannot know that from itself.
 */
final class SweepMark {
  private final ListState<Boolean> mark;

  SweepMark(FunctionState state) {
    mark =
        state
            .getOperatorStateStore()
            .getUnionListState(new ListStateDescriptor<>("$swept", Types.BOOLEAN));
  }

  boolean isSet() throws Exception {
    return mark.get().iterator().hasNext();
  }

  void set(boolean swept) throws Exception {
    mark.update(swept ? List.of(true) : List.of());
  }
}
