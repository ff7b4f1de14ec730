package example.jdbc;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.workload.Client;
import io.mqlab.api.workload.Completion;
import io.mqlab.api.workload.Operation;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Does each operation in a transaction of its own. */
final class JdbcClient implements Client {
  private static final Set<String> CONFLICTS = Set.of("40001", "40P01");

  private final DataSource source;
  private final String isolation;
  private final String node;
  private @Nullable Connection connection;

  JdbcClient(DataSource source, String isolation, String node) {
    this.source = source;
    this.isolation = isolation;
    this.node = node;
  }

  @Override
  public Completion invoke(Operation operation) throws SQLException {
    boolean committing = false;
    try {
      Completion completion = perform(operation);
      committing = true;
      connection().commit();
      return completion;
    } catch (SQLException e) {
      String error = "SQLSTATE " + e.getSQLState();
      if (CONFLICTS.contains("" + e.getSQLState())) {
        connection().rollback();
        return Completion.fail();
      }
      close();
      // Only a commit whose answer went missing is in doubt.
      return committing ? Completion.info(error) : Completion.fail(error);
    }
  }

  @Override
  public Optional<String> node() {
    return Optional.of(node);
  }

  @Override
  public void close() throws SQLException {
    if (connection != null) {
      connection.abort(Runnable::run);
      connection = null;
    }
  }

  private Completion perform(Operation operation) throws SQLException {
    List<?> value = operation.value() instanceof List<?> parts ? parts : List.of();
    return switch (operation.f()) {
      case "add" -> change("INSERT INTO elements VALUES (?)", operation.value());
      case "read" ->
          value.isEmpty() ? Completion.ok(query("SELECT * FROM elements")) : read(value.get(0));
      case "write" ->
          change(
              "INSERT INTO registers VALUES (?, ?)"
                  + " ON CONFLICT (key) DO UPDATE SET value = excluded.value",
              value.get(0),
              value.get(1));
      case "cas" -> {
        List<?> expectedAndNew = (List<?>) value.get(1);
        yield change(
            "UPDATE registers SET value = ? WHERE key = ? AND value = ?",
            expectedAndNew.get(1),
            value.get(0),
            expectedAndNew.get(0));
      }
      case "transfer" -> transfer((Long) value.get(0), (Long) value.get(1), (Long) value.get(2));
      case "audit" -> Completion.ok(query("SELECT balance FROM accounts ORDER BY id"));
      default -> throw new CannotRunException("the client cannot " + operation.f() + ".");
    };
  }

  private Completion read(Object key) throws SQLException {
    List<Long> found = query("SELECT value FROM registers WHERE key = ?", key);
    return Completion.ok(Arrays.asList(key, found.isEmpty() ? null : found.get(0)));
  }

  /** Reads and then writes, as an application might, so the isolation level decides its safety. */
  private Completion transfer(long from, long to, long amount) throws SQLException {
    String select = "SELECT balance FROM accounts WHERE id = ?";
    // Rows are locked in order, so that transfers do not deadlock.
    Map<Long, Long> balances = new TreeMap<>();
    balances.put(from, query(select, from).get(0) - amount);
    balances.put(to, query(select, to).get(0) + amount);
    for (Map.Entry<Long, Long> account : balances.entrySet()) {
      change("UPDATE accounts SET balance = ? WHERE id = ?", account.getValue(), account.getKey());
    }
    return Completion.ok();
  }

  private Completion change(String sql, @Nullable Object... arguments) throws SQLException {
    try (PreparedStatement statement = prepare(sql, arguments)) {
      return statement.executeUpdate() == 1 ? Completion.ok() : Completion.fail();
    }
  }

  private List<Long> query(String sql, Object... arguments) throws SQLException {
    try (PreparedStatement statement = prepare(sql, arguments);
        ResultSet rows = statement.executeQuery()) {
      List<Long> values = new ArrayList<>();
      while (rows.next()) {
        values.add(rows.getLong(1));
      }
      return values;
    }
  }

  private PreparedStatement prepare(String sql, @Nullable Object... arguments) throws SQLException {
    PreparedStatement statement = connection().prepareStatement(sql);
    for (int index = 0; index < arguments.length; index++) {
      statement.setObject(index + 1, arguments[index]);
    }
    return statement;
  }

  private Connection connection() throws SQLException {
    if (connection == null) {
      connection = source.getConnection();

      try (Statement sql = connection.createStatement()) {
        sql.execute("SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL " + isolation);
      }
      connection.setAutoCommit(false);
    }
    return connection;
  }
}
