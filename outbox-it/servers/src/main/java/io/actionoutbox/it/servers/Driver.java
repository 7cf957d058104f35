package io.actionoutbox.it.servers;

import java.nio.file.Path;
import java.util.Locale;

/** A JDBC driver on this module's class path, named as in its URLs. */
enum Driver {
  POSTGRESQL(
      "org.postgresql.Driver",
      "org.postgresql.ds.PGSimpleDataSource",
      "org.postgresql.xa.PGXADataSource"),
  H2("org.h2.Driver", "org.h2.jdbcx.JdbcDataSource", "org.h2.jdbcx.JdbcDataSource"),
  /** Its data source class would override the URL's transaction mode. */
  SQLITE("org.sqlite.JDBC", "", ""),
  MARIADB(
      "org.mariadb.jdbc.Driver",
      "org.mariadb.jdbc.MariaDbDataSource",
      "org.mariadb.jdbc.MariaDbDataSource"),
  MYSQL(
      "com.mysql.cj.jdbc.Driver",
      "com.mysql.cj.jdbc.MysqlDataSource",
      "com.mysql.cj.jdbc.MysqlXADataSource"),
  HSQLDB("org.hsqldb.jdbc.JDBCDriver", "org.hsqldb.jdbc.JDBCDataSource", "");

  final String driverClass;
  final String dataSourceClass;
  final String xaDataSourceClass;

  Driver(String driverClass, String dataSourceClass, String xaDataSourceClass) {
    this.driverClass = driverClass;
    this.dataSourceClass = dataSourceClass;
    this.xaDataSourceClass = xaDataSourceClass;
  }

  static Driver of(String url) {
    return valueOf(url.split(":", 3)[1].toUpperCase(Locale.ROOT));
  }

  Path jar() {
    try {
      return Installation.locationOf(
          Class.forName(driverClass, false, Driver.class.getClassLoader()));
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException("The driver " + driverClass + " is not a dependency", e);
    }
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
