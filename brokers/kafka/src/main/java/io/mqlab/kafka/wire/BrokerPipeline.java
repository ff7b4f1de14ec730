package io.mqlab.kafka.wire;

import io.mqlab.kafka.wire.ProduceFormat.Request;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.protocol.Errors;

/** The pipeline of Produce requests from one producer to one broker. */
final class BrokerPipeline implements BrokerConnection.User {
  final BrokerConnection connection;
  private final WireSettings settings;
  private final ProduceFormat format;
  private final ClusterSockets sockets;
  private final List<PendingBatch> gathered = new ArrayList<>();
  private final List<ByteBuffer> unwritten = new ArrayList<>();
  private final Queue<Request> inFlight = new ArrayDeque<>(1);
  private int gatheredBytes;
  private int correlationId;
  private long lastUsed;
  private final AnswerPause pause = new AnswerPause();
  private int leftByAnswers = -1;

  BrokerPipeline(
      Node node, int client, WireSettings settings, ProduceFormat format, ClusterSockets sockets) {
    this.settings = settings;
    this.format = format;
    this.sockets = sockets;
    this.lastUsed = sockets.nanos();
    this.connection = new BrokerConnection(node, client, sockets, this);
  }

  Node node() {
    return connection.node;
  }

  /** Whether it can take another request now. It connects if it has to. */
  boolean hasRoom(long now) {
    return connection.ready(now) && inFlight.size() < settings.maxInFlight();
  }

  /** Adds a batch to the next request, unless that would pass {@code max.request.size}. */
  boolean gather(PendingBatch batch) {
    if (!gathered.isEmpty() && batch.buffer.bytes() > settings.requestBytes() - gatheredBytes) {
      return false;
    }
    batch.queue.dispatch(batch, node().id());
    gathered.add(batch);
    gatheredBytes += batch.buffer.bytes();
    return true;
  }

  /** Makes a request of the gathered batches, if there are any. */
  void endRequest(long now) {
    if (!gathered.isEmpty()) {
      Request request = new Request(correlationId++ & BrokerConnection.CORRELATION_MASK, gathered);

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
    if (leftByAnswers >= 0) {
      pause.adjust(leftByAnswers > 0);
      leftByAnswers = -1;
    }
    if (!unwritten.isEmpty()) {
      ByteBuffer[] pieces = unwritten.toArray(new ByteBuffer[unwritten.size()]);
      unwritten.clear();
      connection.send(pieces, now);
    }
    if (!inFlight.isEmpty() && now >= inFlight.element().deadlineNanos) {
      connection.drop(
          Errors.REQUEST_TIMED_OUT, new IOException("no answer within request.timeout.ms"), now);
    } else if (inFlight.isEmpty() && now - lastUsed > sockets.settings.idleNanos()) {
      connection.close();
      lastUsed = now;
    }
  }

  /** For how long the broker is likely to have work without another request. */
  long slackNanos() {
    if (inFlight.isEmpty()) {
      return Long.MAX_VALUE;
    }
    return inFlight.size() == settings.maxInFlight() && inFlight.size() > 2 ? pause.nanos() : 0;
  }

  @Override
  public void dropped(SendFailure failure, long now) {
    unwritten.clear();
    for (Request request = inFlight.poll(); request != null; request = inFlight.poll()) {
      for (PendingBatch batch : request.batches) {
        batch.queue.failed(batch, failure, now);
      }
    }
  }

  @Override
  public void written() {
    if (settings.acks() == 0) {
      // No answer will come: as with the official client, it is enough that the socket has them.
      for (Request request = inFlight.poll(); request != null; request = inFlight.poll()) {
        for (PendingBatch batch : request.batches) {
          batch.queue.acknowledged(batch, -1);
        }
      }
      connection.worked();
    }
  }

  @Override
  public void answered(ByteBuffer response, long now) throws IOException {
    Request request = inFlight.peek();
    if (request == null) {
      throw new IOException("a response came to no request");
    }
    int throttleMs = format.read(response, request);
    inFlight.remove();
    leftByAnswers = inFlight.size();
    if (throttleMs > 0) {
      // That is no fault of the requests that wait.
      long throttle = connection.throttled(throttleMs, now);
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
        sockets.metadata.requestUpdate();
      }
    }
  }
}
