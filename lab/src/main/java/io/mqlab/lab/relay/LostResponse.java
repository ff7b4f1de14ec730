package io.mqlab.lab.relay;

import io.mqlab.api.broker.Requests;

/**
 * A request that goes through, and whose answer does not. A stream cannot skip one, so the
 * connection is reset once the client has given up. A request that is itself an answer, as an
 * acknowledgement is, is the one to be lost.
 */
final class LostResponse implements RequestTrap.Strike {
  private final RelayedConnection own;
  private final boolean answered;
  private boolean lost;

  LostResponse(RelayedConnection own, boolean answered) {
    this.own = own;
    this.answered = answered;
    this.lost = !answered;
    (answered ? own.answers() : own.requests()).pause();
  }

  @Override
  public void see(RelayedConnection connection, Requests.Request request) {}

  @Override
  public boolean advance() {
    lost |= own.answers().hasData();
    return !answered || own.requests().ended() || !own.reachesNode();
  }

  @Override
  public boolean end() {
    own.reset();
    return lost;
  }
}
