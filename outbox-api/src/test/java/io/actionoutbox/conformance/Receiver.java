package io.actionoutbox.conformance;

import io.actionoutbox.Outcome;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** The handler of all nodes: it records each call, and succeeds unless it is told otherwise. */
final class Receiver {
  /** What one call does. */
  interface Reaction {
    Outcome to(Call call) throws Exception;
  }

  private final Threads threads;
  private final List<Call> calls = new ArrayList<>();
  private final List<Call> running = new ArrayList<>();
  private final List<String> overlaps = new ArrayList<>();
  private final List<Gate> gates = new ArrayList<>();
  private final Map<String, Queue<Reaction>> scripts = new HashMap<>();
  private final List<String> batches = new ArrayList<>();
  private volatile UnaryOperator<List<Outcome>> batchReply = UnaryOperator.identity();
  private Reaction usual = call -> Outcome.delivered();

  Receiver(Threads threads) {
    this.threads = threads;
  }

  /** Scripts the next call of a job that has no script yet. */
  synchronized void next(String name, Reaction reaction) {
    scripts.computeIfAbsent(name, unused -> new ArrayDeque<>()).add(reaction);
  }

  void answer(String name, Outcome... outcomes) {
    for (Outcome outcome : outcomes) {
      next(name, call -> outcome);
    }
  }

  /** A gate that opens at the end of the test at the latest. */
  synchronized Gate gate() {
    Gate gate = new Gate(threads);
    gates.add(gate);
    return gate;
  }

  synchronized Gate hold(String name) {
    Gate gate = gate();
    next(name, call -> gate.pass());
    return gate;
  }

  /** What calls without a script do from now on. */
  synchronized void usually(Reaction reaction) {
    usual = reaction;
  }

  synchronized List<Call> calls() {
    return List.copyOf(calls);
  }

  synchronized void forgetCalls() {
    calls.clear();
  }

  List<Call> calls(String name) {
    return calls().stream().filter(call -> call.name().equals(name)).toList();
  }

  /** The job of each call, in call order. */
  List<String> names() {
    return calls().stream().map(Call::name).toList();
  }

  List<String> namesIn(String lane) {
    return calls().stream().filter(call -> call.lane().equals(lane)).map(Call::name).toList();
  }

  /** The calls that began while another of their lane ran. Any that a test leaves fail it. */
  synchronized List<String> takeOverlaps() {
    List<String> taken = List.copyOf(overlaps);
    overlaps.clear();
    return taken;
  }

  synchronized void releaseAll() {
    gates.forEach(gate -> gate.release(Outcome.delivered()));
  }

  Outcome receive(Call call) throws Exception {
    Reaction reaction = enter(call);
    try {
      return reaction.to(call);
    } finally {
      leave(call);
    }
  }

  /** As a bulk API, which goes through all of a batch whatever the outcomes, unless it throws. */
  List<Outcome> receiveAll(List<Call> batch) throws Exception {
    synchronized (this) {
      batches.add(batch.stream().map(Call::name).collect(Collectors.joining(" ")));
    }
    List<Outcome> outcomes = new ArrayList<>();
    for (Call call : batch) {
      outcomes.add(receive(call));
    }
    return batchReply.apply(outcomes);
  }

  /** The jobs of each batch, with blanks between them. */
  synchronized List<String> batches() {
    return List.copyOf(batches);
  }

  void replyToBatches(UnaryOperator<List<Outcome>> reply) {
    batchReply = reply;
  }

  private synchronized Reaction enter(Call call) {
    for (Call other : running) {
      if (other.node().isAlive()
          && other.lane().equals(call.lane())
          && other.delivery().sink().equals(call.delivery().sink())) {
        overlaps.add(call.name());
      }
    }
    running.add(call);
    calls.add(call);
    Queue<Reaction> script = scripts.get(call.name());
    return script == null || script.isEmpty() ? usual : script.remove();
  }

  private synchronized void leave(Call call) {
    running.remove(call);
  }
}
