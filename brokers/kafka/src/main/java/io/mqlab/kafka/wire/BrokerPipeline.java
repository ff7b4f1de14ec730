package io.mqlab.kafka.wire;

import io.mqlab.api.Causes;
import io.mqlab.kafka.wire.ProduceFormat.Request;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** The pipeline of Produce requests to one broker, over one connection after another. */
final class BrokerPipeline implements AutoCloseable {
  // SASL keeps the highest numbers for itself.
  private static final int CORRELATION_MASK = Integer.MAX_VALUE >> 1;

  private final Node node;
  private final WireSettings settings;
  private final ProduceFormat format;
  private final BrokerConnections connections;

  private final List<PendingBatch> gathered = new ArrayList<>();
  private final List<ByteBuffer> unwritten = new ArrayList<>();
  private final Queue<Request> inFlight = new ArrayDeque<>();
  private int gatheredBytes;
  private int correlationId;

  private @Nullable BrokerSocket socket;
  private @Nullable Exception lastError;
  private int failuresInARow;
  private boolean settingUp;
  private long setupDeadline;
  private long quietUntil;
  private long lastUsed;
  private long quickestAnswerNanos = Long.MAX_VALUE;
  private long queueingNanos;

  BrokerPipeline(
      Node node, WireSettings settings, ProduceFormat format, BrokerConnections connections) {
    this.node = node;
    this.settings = settings;
    this.format = format;
    this.connections = connections;
  }

  Node node() {
    return node;
  }

  /** Why the last connection ended, if one has. */
  Optional<Exception> lastError() {
    return Optional.ofNullable(lastError);
  }

  /** Whether it can take another request now. It connects if it has to. */
  boolean hasRoom(long now) {
    if (now < quietUntil) {
      return false;
    }
    if (socket == null) {
      connect(now);
    }
    return socket != null
        && socket.ready()
        && !socket.sending()
        && inFlight.size() < settings.maxInFlight();
  }

  /** Adds a batch to the next request, unless that would pass {@code max.request.size}. */
  boolean gather(PendingBatch batch) {
    if (!gathered.isEmpty() && batch.buffer.bytes() > settings.requestBytes() - gatheredBytes) {
      return false;
    }
    batch.queue.dispatch(batch, node.id());
    gathered.add(batch);
    gatheredBytes += batch.buffer.bytes();
    return true;
  }

  /** Makes a request of the gathered batches, if there are any. */
  void endRequest(long now) {
    if (!gathered.isEmpty()) {
      Request request = new Request(correlationId++ & CORRELATION_MASK, gathered);
      request.sentNanos = now;
      request.deadlineNanos = now + settings.requestNanos();
      format.write(request, unwritten);
      inFlight.add(request);
      gathered.clear();
      gatheredBytes = 0;
      lastUsed = now;
    }
  }

  /** Sends the new requests in one write, and applies the time-outs. */
  void flush(long now) {
    BrokerSocket open = socket;
    if (open == null) {
      return;
    }
    try {
      if (!unwritten.isEmpty()) {
        open.send(unwritten.toArray(new ByteBuffer[unwritten.size()]));
        unwritten.clear();
        write(open);
      }
      if (settingUp && now >= setupDeadline) {
        throw new IOException("no connection within socket.connection.setup.timeout.ms");
      }
    } catch (IOException | KafkaException e) {
      drop(Errors.NETWORK_EXCEPTION, e, now);
    }
    if (!inFlight.isEmpty() && now >= inFlight.element().deadlineNanos) {
      drop(Errors.REQUEST_TIMED_OUT, new IOException("no answer within request.timeout.ms"), now);
    } else if (inFlight.isEmpty() && now - lastUsed > settings.sockets().idleNanos()) {
      close();
    }
  }

  /** Does what the socket allows. */
  void serve(long now) {
    BrokerSocket open = socket;
    if (open == null) {
      return;
    }
    try {
      open.prepare();
      settingUp &= !open.ready();
      for (ByteBuffer response = open.read(); response != null; response = open.read()) {
        answered(response, now);
      }
      write(open);
    } catch (IOException | KafkaException e) {
      drop(Errors.NETWORK_EXCEPTION, e, now);
    }
  }

  boolean hasReadAhead() {
    return socket != null && socket.hasReadAhead();
  }

  boolean awaitsAnswers() {
    return !inFlight.isEmpty();
  }

  /**
   * For how long the broker certainly has work without another request. It takes them one at a
   * time, so if the pipeline is full, that is about as long as the last one queued there.
   */
  long slackNanos() {
    if (inFlight.isEmpty()) {
      return Long.MAX_VALUE;
    }
    return inFlight.size() == settings.maxInFlight() && inFlight.size() > 2 ? queueingNanos : 0;
  }

  /** Ends the connection, and tells no queue. */
  @Override
  public void close() {
    if (socket != null) {
      socket.close();
      socket = null;
    }
  }

  /** Ends the connection, and fails the requests on it. */
  void drop(Errors error, Exception cause, long now) {
    close();
    lastError = cause;
    quietUntil = now + settings.sockets().reconnectBackoff().nanosAfter(failuresInARow++);
    SendFailure failure =
        new SendFailure(error, "node " + node.id() + ": " + Causes.rootMessage(cause));
    for (Request request = inFlight.poll(); request != null; request = inFlight.poll()) {
      for (PendingBatch batch : request.batches) {
        batch.queue.failed(batch, failure, now);
      }
    }
    connections.requestMetadata();
  }

  private void connect(long now) {
    try {
      socket = connections.dial(node, failuresInARow, this);
      settingUp = true;
      setupDeadline = now + settings.sockets().setupTime().nanosAfter(failuresInARow);
      lastUsed = now;
      // A socket that connects at once gives the selector no event.
      serve(now);
    } catch (IOException | KafkaException e) {
      drop(Errors.NETWORK_EXCEPTION, e, now);
    }
  }

  private void write(BrokerSocket open) throws IOException {
    if (open.write() && settings.acks() == 0) {
      // No answer will come: as with the official client, it is enough that the socket has them.
      for (Request request = inFlight.poll(); request != null; request = inFlight.poll()) {
        for (PendingBatch batch : request.batches) {
          batch.queue.acknowledged(batch, -1);
        }
      }
      failuresInARow = 0;
    }
  }

  private void answered(ByteBuffer response, long now) throws IOException {
    Request request = inFlight.peek();
    if (request == null) {
      throw new IOException("a response came to no request");
    }
    int throttleMs = format.read(response, request);
    inFlight.remove();
    quickestAnswerNanos = Math.min(quickestAnswerNanos, now - request.sentNanos);
    queueingNanos = now - request.sentNanos - quickestAnswerNanos;
    failuresInARow = 0;
    if (throttleMs > 0) {
      // The broker reads nothing for that long, which is no fault of the requests that wait.
      long throttle = TimeUnit.MILLISECONDS.toNanos(throttleMs);
      connections.throttles().note(throttleMs);
      quietUntil = Math.max(quietUntil, now + throttle);
      inFlight.forEach(later -> later.deadlineNanos += throttle);
    }
    for (int index = 0; index < request.batches.length; index++) {
      PendingBatch batch = request.batches[index];
      short code = request.errors[index];
      if (code == Errors.NONE.code()) {
        batch.queue.acknowledged(batch, request.offsets[index]);
      } else if (code == Errors.DUPLICATE_SEQUENCE_NUMBER.code()) {
        batch.queue.acknowledged(batch, -1);
      } else {
        batch.queue.failed(batch, SendFailure.of(Errors.forCode(code)), now);
        connections.requestMetadata();
      }
    }
  }
}
