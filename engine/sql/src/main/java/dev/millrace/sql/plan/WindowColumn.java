package dev.millrace.sql.plan;

/** Marks a column as window_start, window_end or window_time, under whatever name. */
public record WindowColumn(Part part, Windowing windowing) {
  public enum Part {
    START,
    END,
    TIME
  }
}
