package io.actionoutbox.jpa.sql;

import io.actionoutbox.OutboxUnavailableException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Runs statements on a connection that someone else opened and will commit and close. */
public final class Jdbc {
  private final Connection connection;
  private final String operation;

  /** A failure names the {@code operation}, which is a verb phrase such as "read its tables". */
  public Jdbc(Connection connection, String operation) {
    this.connection = connection;
    this.operation = operation;
  }

  /** For the same operation on another connection. */
  public Jdbc on(Connection other) {
    return new Jdbc(other, operation);
  }

  public <T> List<T> list(Sql query, Reader<T> reader) {
    try (PreparedStatement statement = connection.prepareStatement(query.text())) {
      bind(statement, query);
      try (ResultSet rows = statement.executeQuery()) {
        List<T> result = new ArrayList<>();
        while (rows.next()) {
          result.add(reader.read(rows));
        }
        return result;
      }
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  public <T> List<T> list(List<Sql> queries, Reader<T> reader) {
    List<T> result = new ArrayList<>();
    queries.forEach(query -> result.addAll(list(query, reader)));
    return result;
  }

  /** The rows of all the queries by their keys, in the order in which they were read. */
  public <K, V> Map<K, V> map(List<Sql> queries, Reader<K> key, Reader<V> value) {
    Map<K, V> result = new LinkedHashMap<>();
    list(queries, row -> Map.entry(key.read(row), value.read(row)))
        .forEach(entry -> result.put(entry.getKey(), entry.getValue()));
    return result;
  }

  public <T> Optional<T> first(Sql query, Reader<T> reader) {
    return list(query, reader).stream().findFirst();
  }

  /** The result of a query that always has one row with one number. */
  public long number(Sql query) {
    return list(query, row -> row.getLong(1)).get(0);
  }

  public void execute(Sql sql) {
    try (PreparedStatement statement = connection.prepareStatement(sql.text())) {
      bind(statement, sql);
      // A pool that caches the statement would leave its rows open, and SQLite could not commit.
      if (statement.execute()) {
        statement.getResultSet().close();
      }
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  /** Returns how many rows it matched. */
  public int update(Sql sql) {
    try (PreparedStatement statement = connection.prepareStatement(sql.text())) {
      bind(statement, sql);
      return statement.executeUpdate();
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  /** Runs statements that differ only in their values as one batch. */
  public void batch(List<Sql> statements) {
    if (statements.isEmpty()) {
      return;
    }
    try (PreparedStatement statement = connection.prepareStatement(statements.get(0).text())) {
      for (Sql sql : statements) {
        bind(statement, sql);
        statement.addBatch();
      }
      statement.executeBatch();
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  /** Lends the connection, for its metadata and settings. */
  public <R> R call(Call<R> call) {
    try {
      return call.on(connection);
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  /** Runs the work with auto-commit on, and then restores the connection's mode. */
  public <R> R inAutoCommitMode(Supplier<R> work) {
    boolean before = call(Connection::getAutoCommit);
    try (Cleanup restored = () -> run(lent -> lent.setAutoCommit(before))) {
      run(lent -> lent.setAutoCommit(true));
      return work.get();
    }
  }

  /** Runs the work in a transaction outside JTA. The connection must be in auto-commit mode. */
  public void inLocalTransaction(Runnable work) {
    // SQLite's driver leaves auto-commit mode even if it then fails to begin the transaction.
    try (Cleanup restored = () -> run(lent -> lent.setAutoCommit(true))) {
      run(lent -> lent.setAutoCommit(false));
      try {
        work.run();
        run(Connection::commit);
      } catch (RuntimeException | Error e) {
        // The return to auto-commit mode would commit.
        try (Cleanup rolledBack = () -> run(Connection::rollback)) {
          throw e;
        }
      }
    }
  }

  private void run(Step step) {
    try {
      step.on(connection);
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  /**
   * A failure of this operation that the store found itself, without an error from the database.
   */
  public OutboxUnavailableException failure(String reason) {
    return new OutboxUnavailableException(operation, reason, null);
  }

  private OutboxUnavailableException failure(SQLException cause) {
    return new OutboxUnavailableException(operation, String.valueOf(cause.getMessage()), cause);
  }

  private static void bind(PreparedStatement statement, Sql sql) throws SQLException {
    int index = 1;
    for (Object value : sql.values()) {
      statement.setObject(index++, value);
    }
  }

  public interface Reader<T> {
    T read(ResultSet row) throws SQLException;
  }

  public interface Call<R> {
    R on(Connection connection) throws SQLException;
  }

  private interface Step {
    void on(Connection connection) throws SQLException;
  }
}
