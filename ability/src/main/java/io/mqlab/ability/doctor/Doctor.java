package io.mqlab.ability.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Settings;
import io.mqlab.api.scenario.Target;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Optional;

/**
 * The ability to diagnose a running cluster. An {@link Inspection} gathers a snapshot of the
 * plug-in's own type, and {@link Diagnosis#of} applies the plug-in's {@link Rule}s to it.
 */
public interface Doctor {
  /**
   * Reaches the user's cluster, within 10 s. From here on nothing may be joined, committed,
   * consumed or created.
   *
   * @throws io.mqlab.api.CannotRunException if the cluster cannot be reached at all
   */
  Inspection inspect(Request request);

  /** What {@code doctor --rules} prints: the {@code rules.txt} that lies beside its class. */
  default String rules() {
    return rulesBeside(getClass());
  }

  /** Empty if there is no such file. Beside this interface are those of every broker. */
  static String rulesBeside(Class<?> owner) {
    try (InputStream text = owner.getResourceAsStream("rules.txt")) {
      return text == null ? "" : new String(text.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Checks an application's properties. Empty if they are not those of this broker's clients. */
  default Optional<Diagnosis> checkClient(ClientFile file) {
    return Optional.empty();
  }

  /**
   * What the user asked for.
   *
   * @param scenario only its settings, {@code jmx} and {@code managementUrl} mean anything
   * @param showKeys whether findings may quote messages' keys
   */
  record Request(Scenario scenario, Target.Running target, Duration duration, boolean showKeys) {}

  /**
   * An application's file, as the plug-in's own formats read it.
   *
   * @param processingTime how long the application takes over a message, if the user said
   */
  record ClientFile(String name, Settings settings, Optional<Duration> processingTime) {}
}
