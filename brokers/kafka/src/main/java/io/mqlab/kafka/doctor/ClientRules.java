package io.mqlab.kafka.doctor;

import static io.mqlab.api.broker.Finding.Severity.CRITICAL;

import io.mqlab.ability.doctor.Diagnosis;
import io.mqlab.ability.doctor.Doctor;
import io.mqlab.ability.doctor.Observed;
import io.mqlab.ability.doctor.Rule;
import io.mqlab.ability.doctor.RuleOutput;
import io.mqlab.api.Causes;
import io.mqlab.api.scenario.FileUse;
import io.mqlab.api.scenario.KeyUse;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Setting;
import io.mqlab.kafka.files.JavaClient;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.utils.Utils;

/** Chooses the rules for a client's file, and finds the settings that a Java client refuses. */
final class ClientRules {
  private static final String REFUSES = "The client refuses to start.";
  // These would have the client reach a host, read a file or load the application's classes.
  private static final Pattern NOT_TRIED =
      Pattern.compile(
          "(bootstrap|sasl|ssl|security|config)\\..*|.*\\.(class|classes|reporters|(de)?serializer)");

  private ClientRules() {}

  static Optional<Diagnosis> check(Doctor.ClientFile file) {
    if (file.settings().files().stream().noneMatch(FileUse::appliesAtAll)) {
      return Optional.empty();
    }
    Set<Scope> spokenOf =
        file.settings().all().stream()
            .filter(it -> !isDefault(file, it))
            .map(Setting::scope)
            .filter(Scope::isKindOfClient)
            .collect(Collectors.toSet());
    Diagnosis found = Diagnosis.EMPTY;
    for (Scope kind : List.of(Scope.PRODUCER, Scope.CONSUMER)) {
      // A file with only what both kinds share may be for either.
      if (spokenOf.isEmpty() || spokenOf.contains(kind)) {
        List<Rule<ClientProperties>> rules = new ArrayList<>();
        rules.add(new Rule<>("invalid-setting", ClientRules::invalid));
        rules.addAll(kind == Scope.PRODUCER ? ProducerRules.OF_FILES : ConsumerRules.ALL);
        found = found.and(Diagnosis.of(ClientProperties.of(file, kind), rules));
      }
    }
    return Optional.of(found);
  }

  private static boolean isDefault(Doctor.ClientFile file, Setting setting) {
    return file.settings()
        .origin(setting.name())
        .filter(use -> use.outcome() == KeyUse.Outcome.DEFAULT)
        .isPresent();
  }

  private static void invalid(ClientProperties client, RuleOutput output) {
    Map<String, Object> tried = new HashMap<>();
    List<String> unknown = new ArrayList<>();
    boolean valid = true;
    for (Setting setting : client.given().values()) {
      Optional<String> complaint = ClientProperties.complaint(setting);
      String key = client.key(setting.key());
      complaint.ifPresent(
          it -> output.add(CRITICAL, setting.place(), it + ".", REFUSES, "Correct " + key + "."));
      valid &= complaint.isEmpty();
      if (!JavaClient.KNOWN.containsKey(setting.key())
          || NOT_TRIED.matcher(setting.key()).matches()) {
        continue;
      }
      if (!setting.value().contains("${")) {
        tried.put(setting.key(), setting.value());
      } else if (!setting.key().matches(".*\\.(id|rack)")) {
        unknown.add(key);
      } else {
        tried.put(setting.key(), "later");
      }
    }
    if (!unknown.isEmpty()) {
      output.notChecked(unknown.get(0) + " is filled in later, so no client could be tried.");
    } else if (client.isLibrdkafka() && client.kind() == Scope.CONSUMER) {
      output.notChecked("Only librdkafka can say whether a consumer's settings fit together.");
    } else if (valid) {
      refusal(client.kind(), tried)
          .ifPresent(
              it ->
                  output.add(
                      CRITICAL,
                      client.subject(),
                      "Kafka's " + client.kind() + " says: " + it.replaceFirst("\\.?$", "."),
                      REFUSES,
                      "Change one of the settings that it names."));
    }
  }

  /** Makes the client, for a port of mqlab's own that never answers, and closes it again. */
  private static Optional<String> refusal(Scope kind, Map<String, Object> settings) {
    Runnable close;
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      settings.put(
          "bootstrap.servers",
          Utils.formatAddress(silent.getInetAddress().getHostAddress(), silent.getLocalPort()));
      if (kind == Scope.PRODUCER) {
        var producer =
            new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
        close = () -> producer.close(Duration.ZERO);
      } else {
        // Applications often name their group in code, and some rules hold only in a group.
        settings.putIfAbsent("group.id", "any");
        var consumer =
            new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        close = () -> consumer.close(CloseOptions.timeout(Duration.ZERO));
      }
    } catch (KafkaException e) {
      return Optional.of(Causes.rootMessage(e));
    } catch (IOException e) {
      throw new Observed.Unseen("No client could be tried: " + Causes.rootMessage(e) + ".");
    }
    // Only now, or a producer that has connected would first wait for an answer.
    close.run();
    return Optional.empty();
  }
}
