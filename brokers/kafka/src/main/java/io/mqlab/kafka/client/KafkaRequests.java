package io.mqlab.kafka.client;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.mqlab.api.broker.Requests;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.requests.RequestHeader;
import org.jspecify.annotations.Nullable;

/**
 * Kafka's requests: each starts with its length, its API's key and version, a number, and its
 * client's id.
 */
public final class KafkaRequests implements Requests {
  private static final int FIRST_FLEXIBLE_PRODUCE = 9;
  private static final int CLIENT_AT = 14;
  private static final int LONGEST_CLIENT = 200;

  private volatile @Nullable String weakAcks;

  @Override
  public @Nullable Request first(ByteBuffer bytes) {
    if (bytes.remaining() < CLIENT_AT) {
      return null;
    }
    int length = bytes.getInt(0);
    short key = bytes.getShort(Integer.BYTES);
    int clientBytes =
        Math.min(LONGEST_CLIENT, Math.max(0, bytes.getShort(CLIENT_AT - Short.BYTES)));
    if (length < CLIENT_AT - Integer.BYTES + clientBytes) {
      return Request.UNREADABLE;
    }
    if (!ApiKeys.hasId(key)) {
      return new Request((long) Integer.BYTES + length, Kind.OTHER);
    }
    if (bytes.remaining() < CLIENT_AT + clientBytes) {
      return null;
    }
    ApiKeys api = ApiKeys.forId(key);
    if (api == ApiKeys.PRODUCE) {
      noteAcks(bytes.slice(Integer.BYTES, bytes.remaining() - Integer.BYTES));
    }
    String client = ISO_8859_1.decode(bytes.slice(CLIENT_AT, clientBytes)).toString();
    return new Request((long) Integer.BYTES + length, kind(api), api.name, client);
  }

  @Override
  public List<String> names() {
    return ApiKeys.brokerApis().stream()
        .filter(it -> !it.clusterAction)
        .map(it -> it.name)
        .toList();
  }

  @Override
  public List<String> usualNames() {
    return Stream.of(
            ApiKeys.PRODUCE,
            ApiKeys.OFFSET_COMMIT,
            ApiKeys.ADD_PARTITIONS_TO_TXN,
            ApiKeys.ADD_OFFSETS_TO_TXN,
            ApiKeys.TXN_OFFSET_COMMIT,
            ApiKeys.END_TXN,
            ApiKeys.SHARE_ACKNOWLEDGE)
        .map(it -> it.name)
        .toList();
  }

  /** "0" or "1", if any send has asked for less than all. */
  public Optional<String> weakAcks() {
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
