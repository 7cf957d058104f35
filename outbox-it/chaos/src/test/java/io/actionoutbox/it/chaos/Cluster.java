package io.actionoutbox.it.chaos;

import io.actionoutbox.it.chaos.app.Sinks;
import io.actionoutbox.it.servers.DataSourceSpec;
import io.actionoutbox.it.servers.Variant;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Two WildFly nodes and a Liberty node on one database, with producers and a receiver. */
final class Cluster implements AutoCloseable {
  static final Duration POLL = Duration.ofSeconds(1);

  /** Action ids soon pass what a double, let alone an int, can hold. */
  private static final long FIRST_ACTION_ID = (1L << 53) - 1000;

  final Size size;
  final Path directory;
  final Database database;
  final Receiver receiver = new Receiver();
  final Producers producers = new Producers(receiver);
  final List<Node> nodes = new ArrayList<>();

  private final Map<String, Wire> wires = new HashMap<>();

  Cluster(Database.Kind kind, Size size) throws IOException, InterruptedException {
    this.size = size;
    this.directory = Files.createDirectories(Path.of("target", kind.toString()).toAbsolutePath());
    this.database = new Database(kind);
  }

  void start() throws Exception {
    database.execute(
        "create table chaos_fact (id bigint primary key, version integer, origins text)");
    database.execute(
        "create table chaos_counter (lane integer primary key, calls bigint, ids bigint)");
    for (int lane = 0; lane < Workload.COUNTERS; lane++) {
      database.execute("insert into chaos_counter values (" + lane + ", 0, 0)");
    }
    Background.run("cc", "-shared", "-fPIC", "-o", clockShim(), "src/test/c/clock.c", "-ldl");
    add("wildfly-1", Variant.WILDFLY, "America/St_Johns");
    add("wildfly-2", Variant.WILDFLY, "UTC");
    add("liberty", Variant.LIBERTY_ECLIPSELINK, "Pacific/Auckland");
    Background.forEach(nodes, node -> node::start);
    database.continueActionIdsAt(FIRST_ACTION_ID);
    startProducers();
  }

  private void add(String name, Variant variant, String zone) throws IOException {
    Wire wire = new Wire(database.port());
    wires.put(name, wire);
    Files.write(clockOf(name), new byte[1]);
    nodes.add(
        new Node(
            name,
            variant,
            directory,
            spec ->
                spec.dataSource(new DataSourceSpec("jdbc/chaos", database.urlThrough(wire), false))
                    .environment("LD_PRELOAD", clockShim())
                    .environment("CHAOS_CLOCK", clockOf(name).toString())
                    .property("user.timezone", zone)
                    .property("chaos.receiver", Integer.toString(receiver.port()))
                    .property("outbox.lease", size.lease.toString())
                    .property("outbox.poll-interval", POLL.toString())
                    .property("outbox.stop-grace", "PT1S")));
  }

  private String clockShim() {
    return directory.resolve("clock.so").toString();
  }

  private Path clockOf(String node) {
    return directory.resolve(node + ".clock");
  }

  void shiftClock(Node node, int minutes) throws IOException {
    // In place, since the node has mapped the file.
    Files.write(clockOf(node.name), new byte[] {(byte) minutes}, StandardOpenOption.WRITE);
  }

  Node node(String name) {
    return nodes.stream()
        .filter(node -> node.name.equals(name))
        .findAny()
        .orElseThrow(() -> new IllegalArgumentException(name + " is not one of " + nodes));
  }

  Wire wireOf(Node node) {
    return wires.get(node.name);
  }

  void startProducers() {
    producers.start(nodes, size.producersPause);
  }

  /** Returns once the node has committed and delivered an action that no other node could. */
  void awaitDelivering(Node node) {
    long job = producers.insist(node, Sinks.own(node.name), Duration.ZERO);
    Time.await(node + " delivers", () -> receiver.hasDelivered(job));
  }

  /** Stops the producers, and returns once no action waits or runs. */
  void drain() throws Exception {
    producers.stop();
    Time.await("all has settled", () -> nodes.get(0).tell("waiting").equals("0"));
  }

  @Override
  public void close() throws IOException {
    try (database;
        receiver) {
      nodes.forEach(Node::retire);
      producers.abandon();
      for (Wire wire : wires.values()) {
        wire.close();
      }
    }
  }
}
