package dev.millrace.connectors.jdbc;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.connector.jdbc.JdbcStatementBuilder;
import dev.millrace.connectors.staging.Destination;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.stream.batch.ObjectBatch;
import dev.millrace.runtime.stream.io.Guard;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Array;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs a Java job's statement builder on a stand-in, and records the parameters that it sets. */
final class StatementRecorder implements Destination.Recorder {
  /** Gives a stand-in for an array its content. */
  private record ArrayContent(Parameters.Elements elements) implements InvocationHandler {
    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object[] arguments)
        throws SQLException {
      if (!method.getName().equals("free")) {
        throw unsupported(method);
      }
      return null;
    }
  }

  private static final Object UNSET = new Object();
  private static final int MOST_PARAMETERS = 65_535;

  private final Command command;
  private final JdbcStatementBuilder<@Nullable Object> builder;
  private final Guard guard;
  private final List<@Nullable Object> parameters = new ArrayList<>();
  private final PreparedStatement statement = standIn(PreparedStatement.class, this::onStatement);
  private final ByteWriter written = new ByteWriter();

  StatementRecorder(Command command, JdbcStatementBuilder<@Nullable Object> builder, Guard guard) {
    this.command = command;
    this.builder = builder;
    this.guard = guard;
  }

  @Override
  public void record(Batch batch, ByteWriter out) {
    ObjectBatch records = (ObjectBatch) batch;
    command.begin(records.size(), out);
    guard.run(
        () -> {
          for (int i = 0; i < records.size(); i++) {
            builder.accept(statement, records.values()[i]);
            if (parameters.contains(UNSET)) {
              throw new SQLException(
                  "Parameter " + (parameters.indexOf(UNSET) + 1) + " is not set.");
            }
            written.reset();
            parameters.forEach(value -> Parameters.write(value, written));
            out.writeSized(written.array(), 0, written.size());
          }
        });
  }

  private @Nullable Object onStatement(Object proxy, Method method, @Nullable Object[] arguments)
      throws SQLException {
    String name = method.getName();
    if (name.equals("getConnection")) {
      return standIn(Connection.class, StatementRecorder::onConnection);
    }
    if (name.equals("clearParameters")) {
      parameters.clear();
      return null;
    }
    if (!name.startsWith("set") || method.getParameterCount() < 2) {
      throw unsupported(method);
    }
    int index = (Integer) requireNonNull(arguments[0]);
    if (index < 1 || index > MOST_PARAMETERS) {
      throw new SQLException("There is no parameter " + index + ". They count from 1.");
    }
    while (parameters.size() < index) {
      parameters.add(UNSET);
    }
    parameters.set(
        index - 1, value(name, arguments[1], arguments.length > 2 ? arguments[2] : null));
    return null;
  }

  private static @Nullable Object value(
      String setter, @Nullable Object value, @Nullable Object detail) {
    if (value == null) {
      return null;
    }
    if (setter.equals("setNull")) {
      return new Parameters.Null((Integer) value);
    }
    if (value instanceof Array
        && Proxy.isProxyClass(value.getClass())
        && Proxy.getInvocationHandler(value) instanceof ArrayContent array) {
      return array.elements;
    }
    if (detail instanceof Calendar calendar) {
      return new Parameters.Zoned(value, calendar.getTimeZone().getID());
    }
    if (detail instanceof java.sql.SQLType type) {
      return new Parameters.Typed(value, type.getVendorTypeNumber());
    }
    return detail instanceof Integer type ? new Parameters.Typed(value, type) : value;
  }

  private static Object onConnection(Object proxy, Method method, Object[] arguments)
      throws SQLException {
    if (!method.getName().equals("createArrayOf")) {
      throw unsupported(method);
    }
    return standIn(
        Array.class,
        new ArrayContent(
            new Parameters.Elements(
                (String) arguments[0], Arrays.asList((Object[]) arguments[1]))));
  }

  private static SQLException unsupported(Method method) {
    return new SQLFeatureNotSupportedException(
        "A statement builder cannot call %s(). The statement runs later, so only set its parameters."
            .formatted(method.getName()));
  }

  private static <T> T standIn(Class<T> type, InvocationHandler handler) {
    return type.cast(
        Proxy.newProxyInstance(
            StatementRecorder.class.getClassLoader(), new Class<?>[] {type}, handler));
  }
}
