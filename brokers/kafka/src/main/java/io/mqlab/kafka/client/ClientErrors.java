package io.mqlab.kafka.client;

import static io.mqlab.api.BadInputException.refuseIf;

import io.mqlab.api.BadInputException;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Causes;
import io.mqlab.api.broker.SendError;
import io.mqlab.kafka.release.ReleaseLoader;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.InvalidRequiredAcksException;
import org.apache.kafka.common.errors.InvalidTimestampException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.NotEnoughReplicasException;
import org.apache.kafka.common.errors.RecordBatchTooLargeException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicAuthorizationException;

/** What Kafka's errors say about a message, and how they are put to the user. */
public final class ClientErrors {
  /**
   * The broker checks these before it appends, and also before it looks for a duplicate. So it can
   * refuse the retry of a record that it has: the record has aged, or a setting has changed.
   */
  private static final List<Class<?>> BEFORE_APPEND =
      List.of(
          RecordTooLargeException.class,
          RecordBatchTooLargeException.class,
          InvalidRecordException.class,
          InvalidTimestampException.class,
          InvalidTopicException.class,
          InvalidRequiredAcksException.class,
          NotEnoughReplicasException.class,
          TopicAuthorizationException.class);

  private ClientErrors() {}

  /**
   * Classifies the end of a send. After a retry, the last error says nothing of earlier attempts:
   * one may have been appended and its answer lost.
   *
   * @param queued whether the client took the message
   */
  public static SendError classify(Throwable error, boolean queued, boolean mayHaveRetried) {
    Throwable root = error instanceof InterruptException ? error : Causes.root(error);
    SendError.Kind kind;
    if (!queued) {
      boolean gaveUp = error instanceof TimeoutException || error instanceof InterruptException;
      kind = gaveUp ? SendError.Kind.NOT_SENT : SendError.Kind.REFUSED;
    } else if (BEFORE_APPEND.stream().anyMatch(type -> type.isInstance(error))) {
      kind = mayHaveRetried ? SendError.Kind.REFUSED_MAYBE_WRITTEN : SendError.Kind.REFUSED;
    } else {
      kind = SendError.Kind.INDETERMINATE;
    }
    return new SendError(kind, root.getClass().getSimpleName(), Causes.rootMessage(root));
  }

  public static String describe(Throwable error) {
    return Causes.root(error).getClass().getSimpleName() + ": " + Causes.rootMessage(error);
  }

  /** The error for the user, led by what went wrong. */
  public static CannotRunException failure(String what, Throwable error) {
    return new CannotRunException(what + ": " + describe(error) + ".", error);
  }

  /** Whether no amount of waiting will help. */
  public static boolean isDenial(Throwable error) {
    Throwable root = Causes.root(error);
    return root instanceof AuthorizationException
        || Causes.include(error, AuthenticationException.class);
  }

  public static BadInputException unloadable(Throwable error) {
    return new BadInputException(
        "a class that the client needs cannot be loaded ("
            + describe(error)
            + "). Give --client-jar its jar, and each jar that it depends on.",
        error);
  }

  /** Builds a client, and turns a failure to do so into a message that holds no secret. */
  public static <T> T construct(Supplier<T> client) {
    try {
      return ReleaseLoader.within(ClientErrors.class, client);
    } catch (LinkageError e) {
      throw unloadable(e);
    } catch (KafkaException e) {
      if (Causes.root(e) instanceof ClassNotFoundException
          || Causes.rootMessage(e).contains("No LoginModule found")) {
        throw unloadable(Causes.root(e));
      }
      boolean parsingJaas =
          Causes.chain(e).stream()
              .flatMap(cause -> Stream.of(cause.getStackTrace()))
              .anyMatch(frame -> frame.getClassName().endsWith(".JaasConfig"));
      // The parser's complaints quote words of the text, and any of them may be the password.
      refuseIf(
          parsingJaas,
          "sasl.jaas.config is malformed. Its form is: LoginModule required username=\"...\""
              + " password=\"...\"; with the quotes and the last semicolon.");
      String cause = Causes.rootMessage(e);
      if (Causes.root(e) instanceof ConfigException && cause.contains("No resolvable bootstrap")) {
        throw new CannotRunException("cannot reach Kafka: no host in the URL can be resolved.", e);
      }
      throw new BadInputException("the client settings cannot be used: " + describe(e) + ".", e);
    }
  }
}
