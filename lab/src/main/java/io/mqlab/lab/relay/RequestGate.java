package io.mqlab.lab.relay;

import io.mqlab.api.broker.Requests;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.commons.lang3.ArrayUtils;

/** Follows the requests in one connection's bytes, so that the relay can stop before one. */
final class RequestGate {
  // A protocol that has not told a request's length by then is not the one expected.
  private static final int LONGEST_HEAD_BYTES = 256;

  private final Requests protocol;
  private final Consumer<Requests.Request> passed;
  // The start of a request that was too short to tell. It has gone ahead, and means nothing alone.
  private byte[] head = {};
  private long left;
  private Requests.Request current = Requests.Request.UNREADABLE;

  /** {@code passed} hears of each request once all of it has been let through. */
  RequestGate(Requests protocol, Consumer<Requests.Request> passed) {
    this.protocol = protocol;
    this.passed = passed;
  }

  /** How many of these bytes come before the first request that is held. Those must then go. */
  int admit(ByteBuffer bytes, Predicate<Requests.Request> held) {
    int at = 0;
    while (at < bytes.remaining()) {
      if (left == 0) {
        ByteBuffer start = withHead(bytes.slice(bytes.position() + at, bytes.remaining() - at));
        Requests.Request request = protocol.first(start.duplicate());
        if (request == null && start.remaining() < LONGEST_HEAD_BYTES) {
          head = new byte[start.remaining()];
          start.get(head);
          return bytes.remaining();
        }
        if (request == null || request.bytes() <= head.length) {
          request = Requests.Request.UNREADABLE;
        }
        if (held.test(request)) {
          return at;
        }
        current = request;
        left = request.bytes() - head.length;
        head = ArrayUtils.EMPTY_BYTE_ARRAY;
      }
      int taken = (int) Math.min(left, bytes.remaining() - at);
      at += taken;
      left -= taken;
      if (left == 0) {
        passed.accept(current);
      }
    }
    return at;
  }

  private ByteBuffer withHead(ByteBuffer rest) {
    return head.length == 0
        ? rest
        : ByteBuffer.allocate(head.length + rest.remaining()).put(head).put(rest).flip();
  }
}
