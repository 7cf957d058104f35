package io.actionoutbox.memory;

import io.actionoutbox.ActionHandler;
import io.actionoutbox.ActionSink;
import io.actionoutbox.AsyncActionHandler;
import io.actionoutbox.ContextCarrier;
import io.actionoutbox.EnqueueOptions;
import io.actionoutbox.EnqueueReport;
import io.actionoutbox.Outbox;
import io.actionoutbox.OutboxAdmin;
import io.actionoutbox.engine.Engine;
import io.actionoutbox.engine.host.ConnectionBudget;
import io.actionoutbox.engine.host.Observer;
import io.actionoutbox.engine.host.Settings;
import io.actionoutbox.engine.host.SinkSetup;
import io.actionoutbox.spi.ActionRow;
import io.actionoutbox.spi.Content;
import io.actionoutbox.spi.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The real engine on a memory store, for unit tests.
 *
 * <pre>{@code
 * InMemoryOutbox outbox = new InMemoryOutbox().register(welcome, new SendWelcome(mailer));
 * new SignUp(outbox, welcome).register(user);
 * assertEquals(1, outbox.drain(welcome).delivered());
 * }</pre>
 *
 * <p>Each enqueue call commits at once, or with the {@link #inTransaction(Work) transaction} or the
 * transactional handler that makes it. Nothing is delivered until {@code drain}, which calls one
 * handler at a time, on another thread. Due times follow a clock that only {@link #advance} moves.
 * A handler's timeout counts both advanced and real time, so a hanging handler cannot hang a test.
 */
public final class InMemoryOutbox extends ForwardingAdmin implements Outbox, OutboxAdmin {
  /** One call at a time and one action a pass make the order of calls the same in every run. */
  private static final Settings SETTINGS =
      new Settings(
          "memory",
          Duration.ofSeconds(1),
          Duration.ofDays(1),
          1,
          Duration.ZERO,
          1,
          1,
          Long.MAX_VALUE,
          ConnectionBudget.DEFAULT);

  private final AtomicLong clock;
  private final MemoryHost host = new MemoryHost();
  private final MemoryStore store;
  private final Engine engine;
  private final Map<String, SinkSetup<?>> setups = new ConcurrentHashMap<>();
  private final Map<String, Integer> carriersByClass = new HashMap<>();

  /** An empty outbox whose clock stands at the present time. */
  public InMemoryOutbox() {
    this(Instant.now());
  }

  /** An empty outbox whose clock stands at {@code start}. */
  public InMemoryOutbox(Instant start) {
    this.clock = new AtomicLong(Times.of(start));
    this.store = new MemoryStore(clock::get);
    this.engine = new Engine(store, host, SETTINGS, List.of(), Observer.NONE);
  }

  /**
   * Declares a sink with its handler.
   *
   * @return this outbox
   * @throws IllegalArgumentException if a sink of that name is registered, if it has batches and
   *     the handler takes none, or if it is transactional and the handler is asynchronous
   */
  public <T> InMemoryOutbox register(ActionSink<T> sink, ActionHandler<T> handler) {
    SinkSetup<T> setup = SinkSetup.of(sink, Objects.requireNonNull(handler, "handler"));
    engine.declare(setup);
    setups.put(sink.name(), setup);
    return this;
  }

  /** As {@link #register(ActionSink, ActionHandler)}, for a lambda that returns a stage. */
  public <T> InMemoryOutbox registerAsync(ActionSink<T> sink, AsyncActionHandler<T> handler) {
    return register(sink, handler);
  }

  /**
   * Adds a context carrier, which is restored after those added before it. Its name is that of its
   * class, with {@code #} and its number if that is taken.
   *
   * @return this outbox
   */
  public synchronized InMemoryOutbox register(ContextCarrier carrier) {
    String name = Objects.requireNonNull(carrier, "carrier").getClass().getName();
    int number = carriersByClass.merge(name, 1, Integer::sum);
    engine.carriers().add(number == 1 ? name : name + "#" + number, carrier);
    return this;
  }

  /**
   * Work in a transaction that returns nothing.
   *
   * @param <E> what it throws
   */
  @FunctionalInterface
  public interface Work<E extends Exception> {
    /** Does the work. */
    void run() throws E;
  }

  /**
   * Work in a transaction that returns a value.
   *
   * @param <R> what it returns
   * @param <E> what it throws
   */
  @FunctionalInterface
  public interface Computation<R extends @Nullable Object, E extends Exception> {
    /** Does the work. */
    R call() throws E;
  }

  /** As {@link #inTransaction(Computation)}, without a result. */
  public <E extends Exception> void inTransaction(Work<E> work) throws E {
    inTransaction(
        () -> {
          work.run();
          return work;
        });
  }

  /**
   * Runs work on this thread, in one transaction. That commits if the work returns. It rolls back
   * if the work throws anything, checked or not, and the same exception is thrown on. Inside
   * another transaction the work joins it, and a throw dooms the whole.
   *
   * @throws IllegalStateException if the work returns although the transaction is doomed: it caught
   *     the refusal of an enqueue, or what a nested call threw
   */
  public <R extends @Nullable Object, E extends Exception> R inTransaction(Computation<R, E> work)
      throws E {
    if (store.inTransaction()) {
      return joining(work);
    }
    R result;
    store.begin();
    try {
      result = work.call();
      store.commit();
    } finally {
      store.rollback();
    }
    engine.catchUp();
    return result;
  }

  private <R extends @Nullable Object, E extends Exception> R joining(Computation<R, E> work)
      throws E {
    try {
      return work.call();
    } catch (Throwable failure) {
      store.markForRollback();
      throw failure;
    }
  }

  /**
   * The payloads of the sink's actions, oldest first, as its codec reads them back on this thread,
   * with no context restored. Delivered actions and dead letters are among them. What was rolled
   * back, is not committed yet, was absorbed as a duplicate, was cancelled or has lost its payload
   * is not.
   *
   * @throws IllegalArgumentException if the sink is not registered
   * @throws IllegalStateException if a payload does not decode
   */
  public <T> List<T> enqueued(ActionSink<T> sink) {
    SinkSetup<T> setup = setupOf(sink);
    engine.catchUp();
    List<T> payloads = new ArrayList<>();
    store
        .actionsOf(sink.name())
        .forEach(
            (action, content) -> {
              if (!action.envelope().isErased()) {
                payloads.add(decode(setup, action, content));
              }
            });
    return List.copyOf(payloads);
  }

  @SuppressWarnings("unchecked") // As in enqueue, a sink's name stands for its declaration.
  private <T> SinkSetup<T> setupOf(ActionSink<T> sink) {
    SinkSetup<?> setup = setups.get(sink.name());
    if (setup == null) {
      throw new IllegalArgumentException("Sink '" + sink.name() + "' is not registered");
    }
    return (SinkSetup<T>) setup;
  }

  private static <T> T decode(SinkSetup<T> setup, ActionRow action, Content content) {
    try {
      return setup.decode(content.payload(), action.envelope().handlerVersion());
    } catch (Exception e) {
      throw new IllegalStateException(
          "The payload of action %s does not decode: %s".formatted(action.id(), e), e);
    }
  }

  /** Moves the clock forward: delays, backoffs and retentions run out, but nothing is delivered. */
  public void advance(Duration duration) {
    if (duration.isNegative()) {
      throw new IllegalArgumentException(
          "The clock only moves forward, but the step is " + duration);
    }
    host.skip(duration);
    clock.addAndGet(Times.of(duration));
    engine.catchUp();
  }

  /** The clock that due times follow. */
  @Override
  public Instant now() {
    return Times.instant(clock.get());
  }

  @Override
  public <T> EnqueueReport enqueueAll(
      ActionSink<T> sink, Collection<? extends T> payloads, EnqueueOptions options) {
    return inTransaction(
        () -> {
          // Counted at once, since a clock that stands still cannot tell later what came first.
          EnqueueReport report = engine.outbox().enqueueAll(sink, payloads, options);
          return new EnqueueReport(report.enqueued(), report.absorbed());
        });
  }

  @Override
  public void cancel(ActionSink<?> sink, String key) {
    inTransaction(() -> engine.outbox().cancel(sink, key));
  }

  @Override
  OutboxAdmin admin() {
    return engine.admin();
  }
}
