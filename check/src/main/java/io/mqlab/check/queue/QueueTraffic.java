package io.mqlab.check.queue;

import io.mqlab.check.History;
import io.mqlab.check.Op;
import io.mqlab.check.ValueIds;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Collection;

/** Every send and delivery in a history, tallied by message. Arrays are indexed by message id. */
final class QueueTraffic {
  final History history;
  final ValueIds messages;

  /** For each delivery in order, the message and the completion that reported it. */
  final IntArrayList deliveredMessage = new IntArrayList();

  final IntArrayList deliveredAt = new IntArrayList();

  /** For each send in order, the message and the invocation. */
  final IntArrayList sentMessage = new IntArrayList();

  final IntArrayList sentAt = new IntArrayList();

  final int[] attempts;
  final int[] acknowledgements;
  final int[] failures;
  final int[] deliveries;

  /** The invocation of the first send that did not certainly fail, or else of the first. */
  final int[] firstSend;

  final int[] lastAcknowledgement;

  /** The completions of the first and the last delivery. */
  final int[] firstDelivery;

  final int[] lastDelivery;

  QueueTraffic(History history, ValueIds messages) {
    this.history = history;
    this.messages = messages;
    IntArrayList acknowledgedMessage = new IntArrayList();
    IntArrayList acknowledgedAt = new IntArrayList();
    for (int at = 0; at < history.size(); at++) {
      if (history.isClient(at)) {
        collect(at, acknowledgedMessage, acknowledgedAt);
      }
    }
    int count = messages.size();
    attempts = new int[count];
    acknowledgements = new int[count];
    failures = new int[count];
    deliveries = new int[count];
    firstSend = History.none(count);
    lastAcknowledgement = History.none(count);
    firstDelivery = History.none(count);
    lastDelivery = History.none(count);
    for (int i = 0; i < sentAt.size(); i++) {
      int message = sentMessage.getInt(i);
      boolean failed = history.outcome(sentAt.getInt(i)) == Op.Type.FAIL;
      if (attempts[message] == 0 || (!failed && attempts[message] == failures[message])) {
        firstSend[message] = sentAt.getInt(i);
      }
      attempts[message]++;
      failures[message] += failed ? 1 : 0;
    }
    for (int i = 0; i < acknowledgedAt.size(); i++) {
      acknowledgements[acknowledgedMessage.getInt(i)]++;
      lastAcknowledgement[acknowledgedMessage.getInt(i)] = acknowledgedAt.getInt(i);
    }
    for (int i = 0; i < deliveredAt.size(); i++) {
      int message = deliveredMessage.getInt(i);
      if (deliveries[message]++ == 0) {
        firstDelivery[message] = deliveredAt.getInt(i);
      }
      lastDelivery[message] = deliveredAt.getInt(i);
    }
  }

  private void collect(int at, IntArrayList acknowledgedMessage, IntArrayList acknowledgedAt) {
    Op.Type type = history.type(at);
    Object value = history.value(at);
    switch (history.f(at)) {
      case QueueOps.ENQUEUE -> {
        if (type == Op.Type.INVOKE) {
          sentMessage.add(messages.of(value));
          sentAt.add(at);
        } else if (type == Op.Type.OK) {
          // A completion need not repeat the message.
          acknowledgedMessage.add(
              messages.of(value != null ? value : history.value(history.partner(at))));
          acknowledgedAt.add(at);
        }
      }
      case QueueOps.DEQUEUE -> {
        if (type == Op.Type.OK) {
          deliveredMessage.add(messages.of(value));
          deliveredAt.add(at);
        }
      }
      case QueueOps.DRAIN -> {
        if (type == Op.Type.OK || (type == Op.Type.INFO && value instanceof Collection<?>)) {
          for (Object message : QueueOps.drained(history, at)) {
            deliveredMessage.add(messages.of(message));
            deliveredAt.add(at);
          }
        }
      }
      default -> {}
    }
  }
}
