package dev.millrace.runtime.coordinator;

import dev.millrace.runtime.graph.Node;
import dev.millrace.runtime.graph.Topology;
import dev.millrace.runtime.protocol.Command;
import dev.millrace.runtime.protocol.Report;
import dev.millrace.runtime.protocol.SourceProgress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Tells each aligned source how far it may read ahead of the slowest split of its group. */
final class Alignments {
  private static final class Member {
    final int node;
    final Node.Alignment alignment;
    final long[] lowest;
    long limit = Long.MIN_VALUE;

    Member(int node, Node.Alignment alignment, int subtasks) {
      this.node = node;
      this.alignment = alignment;
      this.lowest = new long[subtasks];
      Arrays.fill(lowest, Long.MIN_VALUE);
    }
  }

  private final Crew crew;
  private final List<Member> members = new ArrayList<>();

  Alignments(Topology topology, Crew crew) {
    this.crew = crew;
    for (int node = 0; node < topology.size(); node++) {
      if (topology.node(node) instanceof Node.Read read && read.alignment() != null) {
        members.add(new Member(node, read.alignment(), topology.parallelism(node)));
      }
    }
  }

  void onPosition(Report.Position position) {
    Member reporter =
        members.stream().filter(member -> member.node == position.node()).findFirst().orElseThrow();
    reporter.lowest[position.subtask()] = position.lowest();
    List<Member> group =
        members.stream()
            .filter(member -> member.alignment.group().equals(reporter.alignment.group()))
            .toList();
    long slowest =
        group.stream().flatMapToLong(member -> Arrays.stream(member.lowest)).min().orElseThrow();
    if (slowest == SourceProgress.NONE) {
      return; // Nothing waits, and the next split to wake up reports again.
    }
    for (Member member : group) {
      long drift = member.alignment.maxDriftMillis();
      long limit = Math.min(slowest, Long.MAX_VALUE - drift) + drift;
      if (limit != member.limit) {
        member.limit = limit;
        crew.sendToAll(new Command.ReadLimit(member.node, limit));
      }
    }
  }
}
