package io.mqlab.rocketmq.client;

import io.mqlab.api.Causes;
import io.mqlab.api.broker.SendError;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.rocketmq.client.common.ClientErrorCode;
import org.apache.rocketmq.client.exception.MQBrokerException;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.client.producer.SendStatus;
import org.apache.rocketmq.remoting.exception.RemotingConnectException;
import org.apache.rocketmq.remoting.exception.RemotingException;
import org.apache.rocketmq.remoting.exception.RemotingTooMuchRequestException;
import org.apache.rocketmq.remoting.protocol.ResponseCode;

/** Classifies RocketMQ's errors by whether the message can have been written. */
public final class ClientErrors {
  public static final String FULL_DISK = "RocketMQ refuses writes while its disk is over 90% full";
  static final SendError ABANDONED =
      new SendError(
          SendError.Kind.INDETERMINATE, "abandoned", "the client was closed before an answer came");

  private static final Map<Integer, String> CODES =
      Map.of(
          ResponseCode.SYSTEM_ERROR, "SYSTEM_ERROR",
          ResponseCode.SYSTEM_BUSY, "SYSTEM_BUSY",
          ResponseCode.MESSAGE_ILLEGAL, "MESSAGE_ILLEGAL",
          ResponseCode.SERVICE_NOT_AVAILABLE, "SERVICE_NOT_AVAILABLE",
          ResponseCode.NO_PERMISSION, "NO_PERMISSION",
          ResponseCode.TOPIC_NOT_EXIST, "TOPIC_NOT_EXIST");
  private static final Set<Integer> BEFORE_THE_STORE =
      Set.of(
          ResponseCode.MESSAGE_ILLEGAL, ResponseCode.NO_PERMISSION, ResponseCode.TOPIC_NOT_EXIST);
  // "Busy" with any other tag comes from the store, where DLedger says it of a message that it has
  // appended.
  private static final Pattern TURNED_AWAY =
      Pattern.compile("\\[(REJECTREQUEST|OVERLOAD|TIMEOUT_CLEAN_QUEUE|PCBUSY_CLEAN_QUEUE)]");
  private static final Pattern NEVER_LEFT =
      Pattern.compile("The broker\\[.*] not exist|No route info|executor rejected");
  private static final Pattern DISK_NINE_TENTHS_FULL = Pattern.compile("CL: +(0[.,]9|1[.,]0)");

  private ClientErrors() {}

  /** The broker has the message, and could not flush or replicate it in time. */
  static SendError of(SendStatus status) {
    return new SendError(
        SendError.Kind.INDETERMINATE,
        status.name(),
        "the master stored it, but could not make it safe in time");
  }

  /** If the client may have retried, the last error says nothing of the earlier attempts. */
  public static SendError of(Throwable error, boolean mayHaveRetried) {
    int code = responseCode(error);
    String name =
        code > 0
            ? CODES.getOrDefault(code, "response code " + code)
            : remotingCause(error).getClass().getSimpleName();
    SendError.Kind kind = mayHaveRetried ? SendError.Kind.INDETERMINATE : kind(error, code);
    boolean answered = code > 0 && kind == SendError.Kind.INDETERMINATE;
    return new SendError(
        answered ? SendError.Kind.REFUSED_MAYBE_WRITTEN : kind, name, describe(error));
  }

  private static SendError.Kind kind(Throwable error, int code) {
    String text = describe(error);
    if (BEFORE_THE_STORE.contains(code)
        || (code == ResponseCode.SYSTEM_BUSY && TURNED_AWAY.matcher(text).find())) {
      return SendError.Kind.REFUSED;
    }
    Throwable cause = remotingCause(error);
    return cause instanceof RemotingConnectException
            || cause instanceof RemotingTooMuchRequestException
            || (error instanceof MQClientException own
                && NEVER_LEFT.matcher(String.valueOf(own.getErrorMessage())).lookingAt())
        ? SendError.Kind.NOT_SENT
        : SendError.Kind.INDETERMINATE;
  }

  /** The code of the innermost answer, or -1 if there was none. */
  public static int responseCode(Throwable error) {
    int code = -1;
    for (Throwable cause : Causes.chain(error)) {
      if (cause instanceof MQBrokerException answer) {
        code = answer.getResponseCode();
      } else if (cause instanceof MQClientException answer && answer.getCause() == null) {
        code = answer.getResponseCode();
      }
    }
    // From here on are the client's own codes.
    return code < ClientErrorCode.CONNECT_BROKER_EXCEPTION ? code : -1;
  }

  /** The cause on one line, without the links and stack frames that RocketMQ adds. */
  public static String describe(Throwable error) {
    Throwable root = Causes.root(error);
    String text =
        root instanceof MQBrokerException answer && answer.getErrorMessage() != null
            ? answer.getErrorMessage()
            : Causes.rootMessage(root);
    text =
        text.replaceFirst("(?s)(For more information|See https?:|, org\\.apache\\.).*", "")
            .strip()
            .replaceFirst("\\.$", "");
    return DISK_NINE_TENTHS_FULL.matcher(text).find() ? FULL_DISK + ": " + text : text;
  }

  private static Throwable remotingCause(Throwable error) {
    return Causes.chain(error).stream()
        .filter(RemotingException.class::isInstance)
        .findFirst()
        .orElseGet(() -> Causes.root(error));
  }
}
