package io.actionoutbox.jpa;

import jakarta.persistence.AttributeConverter;
import java.util.Locale;
import org.hibernate.boot.model.naming.Identifier;
import org.hibernate.boot.model.naming.PhysicalNamingStrategyStandardImpl;
import org.hibernate.engine.jdbc.env.spi.JdbcEnvironment;

/** What an application can apply to every entity of its unit. */
public final class Meddlers {
  private Meddlers() {}

  public static class Listener {
    public void refuse(Object entity) {
      throw new IllegalStateException("The application's listener saw " + entity);
    }
  }

  public static class Shouting implements AttributeConverter<String, String> {
    @Override
    public String convertToDatabaseColumn(String text) {
      return text == null ? null : text.toUpperCase(Locale.ROOT);
    }

    @Override
    public String convertToEntityAttribute(String text) {
      return text;
    }
  }

  public static class TablePrefix extends PhysicalNamingStrategyStandardImpl {
    @Override
    public Identifier toPhysicalTableName(Identifier name, JdbcEnvironment environment) {
      return Identifier.toIdentifier("shop_" + name.getText());
    }
  }
}
