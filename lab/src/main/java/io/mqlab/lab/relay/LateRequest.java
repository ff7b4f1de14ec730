package io.mqlab.lab.relay;

import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.broker.Requests;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;

/**
 * A request that is held until its client has closed the connection, and then delivered in the
 * midst of that client's later work: a commit after a send, and a send after a commit. The rest of
 * that work waits until the broker has dealt with it.
 */
final class LateRequest implements RequestTrap.Strike {
  // For a client that makes no request of the other kind, or waits for no answer.
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(2);
  private static final int MOST_GAP_MS = 100;
  private static final Duration TO_TAKE_EFFECT = Duration.ofMillis(200);

  private enum Stage {
    HELD,
    GIVEN_UP,
    OVERTAKEN,
    DELIVERED
  }

  private final RelayedConnection own;
  private final Requests.Kind kind;
  private final boolean answered;
  private final RandomGenerator random;
  private final List<RelayedConnection> waiting = new ArrayList<>();
  private Stage stage = Stage.HELD;
  private Deadline due = Clock.SYSTEM.unlimited();

  LateRequest(RelayedConnection own, Requests.Kind kind, boolean answered, RandomGenerator random) {
    this.own = own;
    this.kind = kind;
    this.answered = answered;
    this.random = random;
    own.requests().pause();
  }

  @Override
  public void see(RelayedConnection connection, Requests.Request request) {
    if (connection.equals(own) || stage == Stage.HELD) {
      return;
    }
    if (stage != Stage.GIVEN_UP) {
      connection.requests().pause();
      waiting.add(connection);
    } else if (request.kind() != Requests.Kind.OTHER && request.kind() != kind) {
      stage = Stage.OVERTAKEN;
      due = Clock.SYSTEM.after(Duration.ofMillis(random.nextInt(MOST_GAP_MS)));
    }
  }

  @Override
  public boolean advance() {
    if (stage == Stage.DELIVERED) {
      return due.passed();
    }
    if (!own.reachesNode()) {
      return true;
    }
    if (stage == Stage.HELD && (own.requests().ended() || !answered)) {
      stage = Stage.GIVEN_UP;
      due = Clock.SYSTEM.after(LONGEST_WAIT);
    } else if (due.passed()) {
      stage = Stage.DELIVERED;
      due = Clock.SYSTEM.after(TO_TAKE_EFFECT);
      own.requests().resume();
    }
    return false;
  }

  @Override
  public boolean end() {
    boolean late = stage == Stage.DELIVERED || (stage != Stage.HELD && own.reachesNode());
    own.requests().resume();
    waiting.forEach(it -> it.requests().resume());
    return late;
  }
}
