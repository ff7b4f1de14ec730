package io.mqlab.rocketmq.client;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.mqlab.api.broker.Requests;
import java.nio.ByteBuffer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.SerializeType;
import org.jspecify.annotations.Nullable;

/** RocketMQ's requests: a length, the header's form and length, and a header with a code. */
public final class RocketRequests implements Requests {
  private static final int HEADER_AT = 8;
  // Clients put the code first.
  private static final int JSON_START_BYTES = 24;
  private static final Pattern CODE = Pattern.compile("\"code\": ?(\\d{1,6})[,}]");

  @Override
  public @Nullable Request first(ByteBuffer bytes) {
    if (bytes.remaining() < HEADER_AT + Short.BYTES) {
      return null;
    }
    long length = Integer.BYTES + Integer.toUnsignedLong(bytes.getInt(0));
    if (bytes.get(Integer.BYTES) != SerializeType.JSON.getCode()) {
      return new Request(length, kind(bytes.getShort(HEADER_AT)));
    }
    if (bytes.remaining() < Math.min(length, HEADER_AT + JSON_START_BYTES)) {
      return null;
    }
    int seen = Math.min(bytes.remaining() - HEADER_AT, JSON_START_BYTES);
    Matcher code = CODE.matcher(ISO_8859_1.decode(bytes.slice(HEADER_AT, seen)));
    return new Request(length, code.find() ? kind(Integer.parseInt(code.group(1))) : Kind.OTHER);
  }

  private static Kind kind(int code) {
    return switch (code) {
      case RequestCode.SEND_MESSAGE, RequestCode.SEND_MESSAGE_V2, RequestCode.SEND_BATCH_MESSAGE ->
          Kind.SEND;
      case RequestCode.UPDATE_CONSUMER_OFFSET, RequestCode.ACK_MESSAGE -> Kind.COMMIT;
      default -> Kind.OTHER;
    };
  }
}
