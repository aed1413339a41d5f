package dev.millrace.sql.rewrite;

import dev.millrace.sql.catalog.WindowCall;
import dev.millrace.sql.catalog.WindowFunctions;
import dev.millrace.sql.plan.TemporalJoin;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.mapping.Mappings;

/** Drops the columns that nothing reads, so that they are neither decoded, moved nor stored. */
final class ColumnPruning {
  private ColumnPruning() {}

  /** A node with some of another's columns, in their order: at least those that were asked for. */
  private record Pruned(RelNode rel, ImmutableBitSet kept) {
    RexNode move(RexNode expression) {
      return Rels.move(expression, kept::indexOf);
    }
  }

  static RelNode rewrite(RelNode plan) {
    return exactly(plan, all(plan));
  }

  private static RelNode exactly(RelNode rel, ImmutableBitSet wanted) {
    Pruned pruned = prune(rel, wanted);
    if (pruned.kept.equals(wanted)) {
      return pruned.rel;
    }
    List<Integer> positions = wanted.asList().stream().map(pruned.kept::indexOf).toList();
    return Projections.merged(pruned.rel, Rels.columns(pruned.rel, positions), names(rel, wanted));
  }

  private static Pruned prune(RelNode rel, ImmutableBitSet wanted) {
    if (rel instanceof SourceScan scan) {
      List<Integer> columns = pick(scan.columns(), wanted);
      return new Pruned(new SourceScan(scan.getCluster(), scan.source(), columns), wanted);
    } else if (rel instanceof Project project) {
      return project(project, wanted);
    } else if (rel instanceof Filter filter) {
      Pruned input = prune(filter.getInput(), wanted.union(Rels.read(filter.getCondition())));
      return new Pruned(
          Rels.filter(input.rel, List.of(input.move(filter.getCondition()))), input.kept);
    } else if (rel instanceof Join join) {
      return join(join, wanted);
    } else if (rel instanceof Aggregate aggregate) {
      return aggregate(aggregate, wanted);
    } else if (rel instanceof Union) {
      List<RelNode> inputs = rel.getInputs().stream().map(each -> exactly(each, wanted)).toList();
      return new Pruned(LogicalUnion.create(inputs, true), wanted);
    } else if (rel instanceof Sort sort) {
      return sort(sort, wanted);
    } else if (rel instanceof Unnest unnest) {
      return unnest(unnest, wanted);
    }
    Optional<WindowCall> window = WindowFunctions.of(rel);
    return window.isPresent()
        ? window(rel, window.get(), wanted)
        : new Pruned(Rels.mapInputs(rel, ColumnPruning::rewrite), all(rel));
  }

  private static Pruned project(Project project, ImmutableBitSet wanted) {
    List<RexNode> expressions = pick(project.getProjects(), wanted);
    ImmutableBitSet read = Rels.read(expressions);
    List<String> names = names(project, wanted);
    if (RexOver.containsOver(expressions, null)) {
      Pruned input = new Pruned(exactly(project.getInput(), read), read);
      List<RexNode> moved = expressions.stream().map(input::move).toList();
      return new Pruned(Rels.project(input.rel, moved, names, project.getHints()), wanted);
    }
    Pruned input = prune(project.getInput(), read);
    List<RexNode> moved = expressions.stream().map(input::move).toList();
    return new Pruned(Projections.merged(input.rel, moved, names), wanted);
  }

  private static Pruned join(Join join, ImmutableBitSet wanted) {
    int leftWidth = Rels.width(join.getLeft());
    ImmutableBitSet read = wanted.union(Rels.read(join.getCondition()));
    if (join instanceof TemporalJoin temporal) {
      read = read.set(temporal.timeColumn()).union(timestamps(join.getRight()).shift(leftWidth));
    }
    ImmutableBitSet onLeft = read.get(0, leftWidth);
    RelNode left = exactly(join.getLeft(), onLeft);
    RelNode right = exactly(join.getRight(), read.except(onLeft).shift(-leftWidth));
    List<RexNode> condition = List.of(Rels.move(join.getCondition(), read::indexOf));
    RelNode pruned =
        join instanceof TemporalJoin temporal
            ? new TemporalJoin(
                left,
                right,
                Rels.joinCondition(left, right, condition),
                join.getJoinType(),
                read.indexOf(temporal.timeColumn()))
            : Rels.rejoin(join, left, right, condition, join.getJoinType());
    return new Pruned(pruned, join.getJoinType().projectsRight() ? read : onLeft);
  }

  /** The columns among which the event time is, if there is one. */
  private static ImmutableBitSet timestamps(RelNode rel) {
    return ImmutableBitSet.of(
        all(rel).asList().stream()
            .filter(column -> SqlTypeUtil.isDatetime(Rels.column(rel, column).getType()))
            .toList());
  }

  private static Pruned aggregate(Aggregate aggregate, ImmutableBitSet wanted) {
    int keyCount = aggregate.getGroupCount();
    ImmutableBitSet kept = wanted.union(ImmutableBitSet.range(keyCount));
    if (kept.isEmpty() && Rels.width(aggregate) > 0) {
      kept = ImmutableBitSet.of(0);
    }
    List<AggregateCall> calls = new ArrayList<>();
    ImmutableBitSet.Builder used = aggregate.getGroupSet().rebuild();
    for (int column : kept.get(keyCount, Rels.width(aggregate))) {
      AggregateCall call = aggregate.getAggCallList().get(column - keyCount);
      calls.add(call);
      used.addAll(call.getArgList()).addAll(call.collation.getKeys());
      used.addAll(call.distinctKeys == null ? ImmutableBitSet.of() : call.distinctKeys);
      used.addAll(call.hasFilter() ? List.of(call.filterArg) : List.of());
    }
    ImmutableBitSet read = used.build();
    Mappings.TargetMapping mapping = mapping(aggregate.getInput(), read);
    RelNode pruned =
        aggregate.copy(
            aggregate.getTraitSet(),
            exactly(aggregate.getInput(), read),
            aggregate.getGroupSet().permute(mapping),
            aggregate.getGroupSets().stream().map(set -> set.permute(mapping)).toList(),
            calls.stream().map(call -> call.transform(mapping)).toList());
    return new Pruned(pruned, kept);
  }

  private static Pruned sort(Sort sort, ImmutableBitSet wanted) {
    ImmutableBitSet read = wanted.union(ImmutableBitSet.of(sort.getCollation().getKeys()));
    RelCollation order = RelCollations.permute(sort.getCollation(), mapping(sort, read));
    LogicalSort pruned =
        LogicalSort.create(exactly(sort.getInput(), read), order, sort.offset, sort.fetch);
    return new Pruned(pruned.withHints(sort.getHints()), read);
  }

  private static Pruned unnest(Unnest unnest, ImmutableBitSet wanted) {
    int inputWidth = Rels.width(unnest.getInput());
    ImmutableBitSet kept =
        wanted
            .union(Rels.read(unnest.condition()))
            .union(ImmutableBitSet.range(inputWidth - 1, Rels.width(unnest)));
    RelNode input = exactly(unnest.getInput(), kept.get(0, inputWidth));
    return new Pruned(unnest.with(input, Rels.move(unnest.condition(), kept::indexOf)), kept);
  }

  private static Pruned window(RelNode rel, WindowCall call, ImmutableBitSet wanted) {
    int inputWidth = Rels.width(rel.getInput(0));
    ImmutableBitSet kept =
        wanted
            .set(call.timeColumn())
            .union(ImmutableBitSet.of(call.partitionKeys()))
            .union(ImmutableBitSet.range(inputWidth, Rels.width(rel)));
    WindowCall moved =
        new WindowCall(
            call.kind(),
            kept.indexOf(call.timeColumn()),
            call.size(),
            call.step(),
            call.offset(),
            call.partitionKeys().stream().map(kept::indexOf).toList());
    RelNode pruned = WindowFunctions.scan(exactly(rel.getInput(0), kept.get(0, inputWidth)), moved);
    return new Pruned(pruned, kept);
  }

  private static Mappings.TargetMapping mapping(RelNode rel, ImmutableBitSet kept) {
    return Mappings.target(kept.asList(), Rels.width(rel));
  }

  private static ImmutableBitSet all(RelNode rel) {
    return ImmutableBitSet.range(Rels.width(rel));
  }

  private static List<String> names(RelNode rel, ImmutableBitSet columns) {
    return pick(rel.getRowType().getFieldNames(), columns);
  }

  private static <T> List<T> pick(List<T> all, ImmutableBitSet indexes) {
    return indexes.asList().stream().map(all::get).toList();
  }
}
