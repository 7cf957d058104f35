package io.actionoutbox.it.shop;

import static java.util.stream.Collectors.joining;

import io.actionoutbox.demo.StandIns;
import java.io.IOException;

/** Keeps the stand-ins' classes out of the test class, which the server loads too. */
final class OutsideWorld {
  private OutsideWorld() {}

  /** Starts them for the rest of the run, and returns the shop's configuration file. */
  static String start() throws IOException {
    StandIns standIns = new StandIns();
    Runtime.getRuntime().addShutdownHook(new Thread(standIns::close));
    return standIns.shopSettings().entrySet().stream()
        .map(setting -> setting.getKey() + "=" + setting.getValue())
        .collect(joining("\n"));
  }
}
