package io.actionoutbox.shop.orders;

import com.standardwebhooks.Webhook;
import com.standardwebhooks.exceptions.WebhookVerificationException;
import com.sun.net.httpserver.Headers;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import javax.sql.DataSource;

/** The warehouse's side: books each order once, however often it arrives. */
record OrderReceiver(Webhook verifier, DataSource database) {
  private static final String UNIQUE_VIOLATION = "23505";

  int receive(Headers headers, String body) throws SQLException {
    try {
      verifier.verify(body, headers);
    } catch (WebhookVerificationException e) {
      return 401;
    }
    try (Connection connection = database.getConnection()) {
      connection.setAutoCommit(false);
      try {
        run(connection, "insert into seen (id) values (?)", headers.getFirst("webhook-id"));
      } catch (SQLException e) {
        connection.rollback();
        return UNIQUE_VIOLATION.equals(e.getSQLState()) ? 200 : 503;
      }
      run(connection, "insert into shipment (details) values (?)", body);
      connection.commit();
      return 200;
    }
  }

  private static void run(Connection connection, String sql, String value) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.setString(1, value);
      statement.executeUpdate();
    }
  }
}
