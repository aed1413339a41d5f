package dev.millrace.runtime.checkpoint;

import dev.millrace.runtime.snapshot.StateFile;
import dev.millrace.runtime.state.StateSpec;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One node's part of a snapshot.
 *
 * @param watermark an operator's input watermark, or the highest that a source's splits reached
 * @param files an operator's keyed state
 * @param unkeyedFiles an operator's state that belongs to its subtasks
 * @param enumerator a source's record of the splits that it has found
 * @param splits a source's unfinished splits
 */
public record StoredState(
    String id,
    String description,
    String schema,
    long watermark,
    List<StateFile> files,
    List<StateFile> unkeyedFiles,
    byte @Nullable [] enumerator,
    List<SplitState> splits) {

  /** A declaration without content. */
  public static StoredState of(StateSpec spec) {
    return new StoredState(
        spec.id(),
        spec.description(),
        spec.schema(),
        Long.MIN_VALUE,
        List.of(),
        List.of(),
        null,
        List.of());
  }

  public StoredState withId(String other) {
    return new StoredState(
        other, description, schema, watermark, files, unkeyedFiles, enumerator, splits);
  }

  public List<StateFile> allFiles() {
    return Stream.concat(files.stream(), unkeyedFiles.stream()).toList();
  }

  /** Takes one file in place of each of {@link #allFiles}. */
  public StoredState withFiles(List<StateFile> others) {
    return new StoredState(
        id,
        description,
        schema,
        watermark,
        others.subList(0, files.size()),
        others.subList(files.size(), others.size()),
        enumerator,
        splits);
  }
}
