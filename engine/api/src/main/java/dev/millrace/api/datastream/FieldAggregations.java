package dev.millrace.api.datastream;

import dev.millrace.api.plan.FieldAggregation;

/** The built-in reductions by a field, which keyed and windowed streams share. */
public interface FieldAggregations<T> {
  /** Records the step. */
  SingleOutputStreamOperator<T> aggregate(FieldAggregation aggregation);

  default SingleOutputStreamOperator<T> sum(int position) {
    return sum(Integer.toString(position));
  }

  default SingleOutputStreamOperator<T> sum(String field) {
    return aggregate(new FieldAggregation(FieldAggregation.Kind.SUM, field, true));
  }

  default SingleOutputStreamOperator<T> min(int position) {
    return min(Integer.toString(position));
  }

  default SingleOutputStreamOperator<T> min(String field) {
    return aggregate(new FieldAggregation(FieldAggregation.Kind.MIN, field, true));
  }

  default SingleOutputStreamOperator<T> max(int position) {
    return max(Integer.toString(position));
  }

  default SingleOutputStreamOperator<T> max(String field) {
    return aggregate(new FieldAggregation(FieldAggregation.Kind.MAX, field, true));
  }

  default SingleOutputStreamOperator<T> minBy(int position) {
    return minBy(Integer.toString(position));
  }

  default SingleOutputStreamOperator<T> minBy(String field) {
    return minBy(field, true);
  }

  default SingleOutputStreamOperator<T> minBy(int position, boolean first) {
    return minBy(Integer.toString(position), first);
  }

  default SingleOutputStreamOperator<T> minBy(String field, boolean first) {
    return aggregate(new FieldAggregation(FieldAggregation.Kind.MIN_BY, field, first));
  }

  default SingleOutputStreamOperator<T> maxBy(int position) {
    return maxBy(Integer.toString(position));
  }

  default SingleOutputStreamOperator<T> maxBy(String field) {
    return maxBy(field, true);
  }

  default SingleOutputStreamOperator<T> maxBy(int position, boolean first) {
    return maxBy(Integer.toString(position), first);
  }

  default SingleOutputStreamOperator<T> maxBy(String field, boolean first) {
    return aggregate(new FieldAggregation(FieldAggregation.Kind.MAX_BY, field, first));
  }
}
