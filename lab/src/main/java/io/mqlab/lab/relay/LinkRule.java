package io.mqlab.lab.relay;

import io.mqlab.api.broker.Requests;
import io.mqlab.api.scenario.Delay;
import java.util.function.BiPredicate;

/** What the relay does to the data that goes from some senders to some receivers. */
public final class LinkRule {
  /** What becomes of the data. Its order is always kept, as TCP keeps it. */
  public sealed interface Effect {}

  /** Nothing arrives, not even a close, until the rule is removed. New connections wait too. */
  public record Hold() implements Effect {}

  /** As {@link Hold}, on each open connection from its next request of this kind on. */
  public record HoldFrom(Requests.Kind kind) implements Effect {}

  /** Delays add up. */
  public record Delayed(Delay delay) implements Effect {}

  /** All the connections under the rule share this rate. */
  public record Slowed(long bytesPerSecond) implements Effect {}

  final BiPredicate<String, String> links;
  final Effect effect;

  /** Under {@link Slowed}, when the last data that was let through will have passed. */
  long busyUntilNanos = System.nanoTime();

  volatile boolean heldUpData;

  public LinkRule(BiPredicate<String, String> links, Effect effect) {
    this.links = links;
    this.effect = effect;
  }

  /** Whether any data has had to wait because of it. */
  public boolean heldUpData() {
    return heldUpData;
  }
}
