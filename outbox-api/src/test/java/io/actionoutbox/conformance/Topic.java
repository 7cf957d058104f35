package io.actionoutbox.conformance;

import static io.actionoutbox.Outcome.permanent;
import static io.actionoutbox.Outcome.retryable;
import static io.actionoutbox.conformance.Job.sink;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.actionoutbox.ActionSink;
import io.actionoutbox.Deduplicate;
import io.actionoutbox.EnqueueOptions;
import io.actionoutbox.LaneOrder;
import io.actionoutbox.Outcome;
import io.actionoutbox.ops.ActionDetail;
import io.actionoutbox.ops.ActionInfo;
import io.actionoutbox.ops.LaneStatus;
import io.actionoutbox.ops.Page;
import io.actionoutbox.ops.PageRequest;
import io.actionoutbox.ops.SinkStatus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What the topics of the suite share: a fresh rig for each test, and short ways to look at it. */
abstract class Topic {
  static final PageRequest ALL = PageRequest.first(1000);
  static final Duration BACKOFF = ofSeconds(10);
  static final Duration A_WHILE = ofSeconds(2);
  static final Outcome FAILURE = retryable("try again");
  static final Outcome REJECTION = permanent("never");

  private ConformanceSuite suite;

  @RegisterExtension
  final BeforeEachCallback findSuite =
      context ->
          suite =
              context.getRequiredTestInstances().findInstance(ConformanceSuite.class).orElseThrow();

  Rig rig;
  Receiver receiver;
  Logs logs;

  @BeforeEach
  void openRig() {
    logs = new Logs();
    rig = new Rig(suite.fixture());
    receiver = rig.receiver;
  }

  @AfterEach
  void closeRig() {
    logs.close();
    rig.close();
  }

  Node start() {
    return rig.node().start();
  }

  Node start(ActionSink.Builder<Job> sink) {
    return rig.node().start(sink);
  }

  Node start(Deduplicate mode) {
    return start(sink().deduplicate(mode));
  }

  Node start(LaneOrder order) {
    return start(sink().laneOrder(order));
  }

  /** Starts a job's call on the node, and keeps it running. */
  Gate running(Node node, Job job) {
    Gate gate = receiver.hold(job.name());
    node.enqueue(job);
    node.run();
    assertThat(gate.wasReached()).as(job.name() + " runs").isTrue();
    return gate;
  }

  /** Makes the job a dead letter, and returns its id. */
  long deadLetter(Node node, Job job) {
    receiver.answer(job.name(), REJECTION);
    node.enqueue(job);
    node.run();
    return receiver.calls(job.name()).get(0).id();
  }

  /**
   * Enqueues in a transaction that stays open, and returns its commit. With one writer nothing
   * could happen meanwhile, so there the whole transaction is put off.
   */
  Runnable enqueueForLater(Node node, Job job) {
    if (!rig.fixture.allowsConcurrentWriters()) {
      return () -> node.enqueue(job);
    }
    OpenTransaction open = rig.begin();
    open.enqueue(node, job);
    return open::commit;
  }

  /** The outcome of a call that succeeds after this much time. */
  Outcome takes(Duration duration) {
    rig.clock.advance(duration);
    return Outcome.delivered();
  }

  void assertCalls(String... names) {
    assertThat(receiver.names()).as("handler calls").containsExactly(names);
  }

  void assertCallsInAnyOrder(String... names) {
    assertThat(receiver.names()).as("handler calls").containsExactlyInAnyOrder(names);
  }

  /** Nothing waits, and no lane has a row. */
  static void assertAllSettled(Node node) {
    assertThat(status(node).backlog()).as("backlog").isZero();
    assertThat(lanes(node)).as("lanes").isEmpty();
  }

  static EnqueueOptions after(Duration delay) {
    return EnqueueOptions.defaults().delay(delay);
  }

  static EnqueueOptions as(Deduplicate mode) {
    return EnqueueOptions.defaults().deduplicate(mode);
  }

  static List<ActionInfo> stored(Node node, String key) {
    return node.admin.findByKey(node.sink.name(), key, ALL).items();
  }

  /** The only action with this key. */
  static ActionInfo action(Node node, String key) {
    List<ActionInfo> found = stored(node, key);
    assertThat(found).as("actions with key " + key).hasSize(1);
    return found.get(0);
  }

  static ActionDetail detail(Node node, String key) {
    return node.admin.action(action(node, key).id()).orElseThrow();
  }

  static SinkStatus status(Node node) {
    return node.admin.sinks().stream()
        .filter(status -> status.name().equals(node.sink.name()))
        .findFirst()
        .orElseThrow();
  }

  static List<LaneStatus> lanes(Node node) {
    return node.admin.lanes(node.sink.name(), ALL).items();
  }

  static LaneStatus lane(Node node, String name) {
    return lanes(node).stream().filter(lane -> lane.lane().equals(name)).findFirst().orElseThrow();
  }

  /** Follows the cursors to the end. */
  static <T> List<T> allPages(int size, Function<PageRequest, Page<T>> list) {
    List<T> items = new ArrayList<>();
    PageRequest request = PageRequest.first(size);
    do {
      Page<T> page = list.apply(request);
      assertThat(page.items()).hasSizeLessThanOrEqualTo(size);
      items.addAll(page.items());
      assertThat(items).doesNotHaveDuplicates();
      request = request.after(page.next());
    } while (request.cursor() != null);
    return items;
  }
}
