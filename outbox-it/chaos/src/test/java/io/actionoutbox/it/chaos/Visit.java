package io.actionoutbox.it.chaos;

import io.actionoutbox.it.chaos.app.Arrival;
import io.actionoutbox.simulation.History.Ending;
import java.util.List;

/** One line of the receiver's log. Its span lies within that of the handler's call. */
record Visit(Arrival arrival, long startedAt, long endedAt, Ending ending) {

  boolean isFrom(Node node) {
    return arrival.node().equals(node.name);
  }

  boolean isTo(String sink) {
    return arrival.sink().equals(sink);
  }

  boolean isDelivered() {
    return ending == Ending.DELIVERED;
  }

  List<String> lane() {
    return List.of(arrival.sink(), arrival.job().lane());
  }

  String line() {
    return startedAt + "\t" + endedAt + "\t" + ending + "\t" + arrival.line();
  }
}
