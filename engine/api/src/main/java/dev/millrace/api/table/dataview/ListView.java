package dev.millrace.api.table.dataview;

import java.util.ArrayList;
import java.util.List;

/** A list in an aggregate function's accumulator. It is stored whole, with the accumulator. */
public class ListView<T> {
  private List<T> list = new ArrayList<>();

  public List<T> getList() {
    return list;
  }

  public void setList(List<T> list) {
    this.list = list;
  }

  public Iterable<T> get() throws Exception {
    return list;
  }

  public void add(T value) throws Exception {
    list.add(value);
  }

  public void addAll(List<T> values) throws Exception {
    list.addAll(values);
  }

  /** Removes the first equal value, and tells whether there was one. */
  public boolean remove(T value) throws Exception {
    return list.remove(value);
  }

  public void clear() {
    list.clear();
  }
}
