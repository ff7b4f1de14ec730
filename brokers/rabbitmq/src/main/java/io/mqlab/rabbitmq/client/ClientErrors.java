package io.mqlab.rabbitmq.client;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.AuthenticationFailureException;
import com.rabbitmq.client.ShutdownSignalException;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Causes;
import io.mqlab.api.broker.SendError;
import java.util.Optional;

/** Reads the client's exceptions. */
public final class ClientErrors {
  private ClientErrors() {}

  /** The broker's reason for closing a channel or a connection. */
  public record Reply(int code, String text, boolean channelOnly) {
    /** Such as {@code ACCESS_REFUSED}. */
    String name() {
      return text.replaceFirst("(?s) - .*", "");
    }

    /** As opposed to a queue whose node is down, which has the same code. */
    boolean noSuchQueue() {
      return code == AMQP.NOT_FOUND && text.contains("no queue");
    }
  }

  public static Optional<Reply> reply(Throwable error) {
    for (Throwable cause : Causes.chain(error)) {
      if (cause instanceof ShutdownSignalException signal && !signal.isInitiatedByApplication()) {
        if (signal.getReason() instanceof AMQP.Channel.Close close) {
          return Optional.of(new Reply(close.getReplyCode(), close.getReplyText(), true));
        }
        if (signal.getReason() instanceof AMQP.Connection.Close close) {
          return Optional.of(new Reply(close.getReplyCode(), close.getReplyText(), false));
        }
      }
    }
    return Optional.empty();
  }

  /** Whether the broker closed just the channel, so that the connection is still good. */
  public static boolean sparesConnection(Throwable error) {
    return reply(error).filter(Reply::channelOnly).isPresent();
  }

  /** Whether the broker answered with this reply code. */
  public static boolean is(Throwable error, int code) {
    return reply(error).filter(reply -> reply.code() == code).isPresent();
  }

  /** The error for the user, led by what went wrong. */
  public static CannotRunException failure(String what, Throwable error) {
    return new CannotRunException(what + ": " + describe(error) + ".", error);
  }

  public static boolean loginRefused(Throwable error) {
    return error instanceof AuthenticationFailureException;
  }

  public static String describe(Throwable error) {
    return reply(error).map(Reply::text).orElseGet(() -> Causes.rootMessage(error));
  }

  static SendError inDoubt(String name, String detail) {
    return new SendError(SendError.Kind.INDETERMINATE, name, detail);
  }

  /** For the sends that were in flight when their channel ended. */
  static SendError inDoubt(Throwable error) {
    return inDoubt(reply(error).map(Reply::name).orElse("ConnectionLost"), describe(error));
  }
}
