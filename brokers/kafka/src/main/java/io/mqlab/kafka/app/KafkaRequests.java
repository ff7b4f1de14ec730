package io.mqlab.kafka.app;

import io.mqlab.api.app.Requests;
import java.nio.ByteBuffer;
import java.util.Optional;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.requests.RequestHeader;
import org.jspecify.annotations.Nullable;

/** Kafka's requests: each starts with its length and its API's key. */
final class KafkaRequests implements Requests {
  private static final int FIRST_FLEXIBLE_PRODUCE = 9;

  private volatile @Nullable String weakAcks;

  @Override
  public @Nullable Request first(ByteBuffer bytes) {
    if (bytes.remaining() < Integer.BYTES + Short.BYTES) {
      return null;
    }
    int length = bytes.getInt(0);
    short key = bytes.getShort(Integer.BYTES);
    if (length < Short.BYTES) {
      return Request.UNREADABLE;
    }
    Kind kind = ApiKeys.hasId(key) ? kind(ApiKeys.forId(key)) : Kind.OTHER;
    if (kind == Kind.SEND) {
      noteAcks(bytes.slice(Integer.BYTES, bytes.remaining() - Integer.BYTES));
    }
    return new Request((long) Integer.BYTES + length, kind);
  }

  /** "0" or "1", if any send has asked for less than all. */
  Optional<String> weakAcks() {
    return Optional.ofNullable(weakAcks);
  }

  private static Kind kind(ApiKeys api) {
    return switch (api) {
      case PRODUCE -> Kind.SEND;
      case OFFSET_COMMIT, END_TXN, SHARE_ACKNOWLEDGE -> Kind.COMMIT;
      default -> Kind.OTHER;
    };
  }

  private void noteAcks(ByteBuffer request) {
    try {
      short version = RequestHeader.parse(request).apiVersion();
      ByteBufferAccessor body = new ByteBufferAccessor(request);
      int transactionalId =
          version >= FIRST_FLEXIBLE_PRODUCE ? body.readUnsignedVarint() - 1 : body.readShort();
      short acks = request.getShort(request.position() + Math.max(0, transactionalId));
      if (acks == 0 || acks == 1) {
        weakAcks = Short.toString(acks);
      }
    } catch (RuntimeException notAllThereYet) {
      // The next send will tell.
    }
  }
}
