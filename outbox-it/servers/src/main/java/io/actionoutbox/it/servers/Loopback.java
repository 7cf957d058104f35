package io.actionoutbox.it.servers;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/** The one address that everything here listens on. */
public final class Loopback {
  public static final String HOST = "127.0.0.1";

  // Below the ports of .ci/databases, and those that the system hands to any socket that asks.
  // Above 10080, which browsers refuse.
  private static final int FIRST_PORT = 10_100;
  private static final int PORTS = 9_900;

  /** Each JVM counts on from a place of its own, so that builds can run side by side. */
  private static final AtomicLong TURN = new AtomicLong(ProcessHandle.current().pid() * 101);

  private Loopback() {}

  /** A port that stays free for the seconds that a server takes to bind it. */
  public static int freePort() {
    return IntStream.generate(() -> FIRST_PORT + (int) (TURN.getAndIncrement() % PORTS))
        .limit(PORTS)
        .filter(Loopback::isFree)
        .findFirst()
        .orElseThrow(() -> new IllegalStateException("No port is free on " + HOST));
  }

  public static boolean isFree(int port) {
    try {
      return bind(port) == port;
    } catch (IOException e) {
      return false;
    }
  }

  private static int bind(int port) throws IOException {
    try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
