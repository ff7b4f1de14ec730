package io.mqlab.lab.relay;

import io.mqlab.api.Clock;
import io.mqlab.api.broker.Requests;
import io.mqlab.lab.host.Network;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** The connections of the user's application, as the relay sees them and can hold them up. */
public final class AppLinks {
  private static final String PREFIX = "the application's ";

  /** What became of some of the application's traffic. */
  public enum Passage {
    TO_APP,
    TO_BROKER,
    /** The application wrote it, and the broker never got it. */
    DROPPED
  }

  /** Reads the traffic, on the relay's thread. It is shown some bytes twice. */
  @FunctionalInterface
  public interface Tap {
    void saw(Passage passage, ByteBuffer bytes);
  }

  private final Relay relay;
  private final Tap tap;
  private final Map<String, Long> lastCommits = new ConcurrentHashMap<>();
  private final Map<String, Long> lastWork = new ConcurrentHashMap<>();
  private final Map<String, Runnable> atCommit = new ConcurrentHashMap<>();
  private volatile boolean connected;

  AppLinks(Relay relay, Tap tap) {
    this.relay = relay;
    this.tap = tap;
  }

  /** What rules call an instance. */
  static String caller(String instance) {
    return PREFIX + instance;
  }

  static boolean isInstance(String caller) {
    return caller.startsWith(PREFIX);
  }

  /** Whether any of its processes has called the cluster. */
  public boolean connected() {
    return connected;
  }

  /** The instance has just said that it is done with a message, to the broker or otherwise. */
  public void committed(String instance) {
    passed(caller(instance), Requests.Kind.COMMIT);
  }

  /** By the system's clock. */
  public OptionalLong lastCommitNanos(String instance) {
    Long nanos = lastCommits.get(caller(instance));
    return nanos == null ? OptionalLong.empty() : OptionalLong.of(nanos);
  }

  /** Whether it has sent or committed since that time of the system's clock. */
  public boolean workedSince(String instance, long nanos) {
    Long last = lastWork.get(caller(instance));
    return last != null && last - nanos >= 0;
  }

  /**
   * Stops each of the instances' connections to those nodes before its next request of this kind.
   * All that follows on that connection waits too, as it would on a slow network.
   */
  public Hold hold(Collection<String> instances, Predicate<String> nodes, Requests.Kind kind) {
    List<String> callers = instances.stream().map(AppLinks::caller).toList();
    return new Hold(
        new LinkRule(
            (from, to) -> callers.contains(from) && nodes.test(to), new LinkRule.HoldFrom(kind)));
  }

  /** Nothing reaches the instance, so that its work piles up. */
  public Hold holdDeliveries(String instance) {
    String caller = caller(instance);
    return new Hold(new LinkRule((from, to) -> to.equals(caller), new LinkRule.Hold()));
  }

  /**
   * While {@code waiting} runs, does something at the instance's next commit, before that reaches
   * the broker. It must not block.
   */
  public void atNextCommit(String instance, Runnable act, Runnable waiting) {
    atCommit.put(caller(instance), act);
    try {
      waiting.run();
    } finally {
      atCommit.remove(caller(instance));
    }
  }

  /** Nothing passes between the instance and any node, in either direction. */
  public Network.Rule cutOff(String instance) {
    String caller = caller(instance);
    return new Hold(
        new LinkRule((from, to) -> from.equals(caller) || to.equals(caller), new LinkRule.Hold()));
  }

  /** Shows the requests of one of an instance's connections to the tap, as they pass the gate. */
  Pipe.Inspector ofRequests(Pipe.Inspector gate) {
    connected = true;
    OverlappingReads sent = reads(Passage.TO_BROKER);
    OverlappingReads dropped = reads(Passage.DROPPED);
    return new Pipe.Inspector() {
      @Override
      public int admit(ByteBuffer bytes, Predicate<Requests.Kind> held) {
        int admitted = gate.admit(bytes, held);
        sent.accept(bytes.slice(bytes.position(), admitted));
        return admitted;
      }

      @Override
      public void dropped(ByteBuffer bytes) {
        dropped.accept(bytes);
      }
    };
  }

  Pipe.Inspector ofAnswers() {
    OverlappingReads answers = reads(Passage.TO_APP);
    return (bytes, held) -> {
      answers.accept(bytes);
      return bytes.remaining();
    };
  }

  private OverlappingReads reads(Passage passage) {
    return new OverlappingReads(bytes -> tap.saw(passage, bytes));
  }

  void passed(String caller, Requests.Kind kind) {
    if (kind != Requests.Kind.OTHER) {
      lastWork.put(caller, Clock.SYSTEM.nanos());
    }
    if (kind == Requests.Kind.COMMIT) {
      Optional.ofNullable(atCommit.remove(caller)).ifPresent(Runnable::run);
      lastCommits.put(caller, Clock.SYSTEM.nanos());
    }
  }

  /** A rule that is in force until it is removed. */
  public final class Hold implements Network.Rule, AutoCloseable {
    private final LinkRule rule;

    private Hold(LinkRule rule) {
      this.rule = rule;
      relay.add(rule);
    }

    @Override
    public boolean hadEffect() {
      return rule.heldUpData();
    }

    /** What waits is never to arrive, as if it had died with its sender's machine. */
    public void discard() {
      relay.resetHeldBy(rule);
    }

    @Override
    public void remove() {
      relay.remove(rule);
    }

    @Override
    public void close() {
      remove();
    }
  }
}
