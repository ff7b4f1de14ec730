package io.mqlab.rabbitmq.files;

import io.mqlab.ability.settings.DriverImport;
import io.mqlab.api.BadInputException;
import io.mqlab.api.Names;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Setting;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The OpenMessaging Benchmark's RabbitMQ driver file. */
public final class RabbitDriverImport implements DriverImport {
  private static final String URIS = "amqpUris";
  private static final String PERSISTENCE = "messagePersistence";
  private static final String QUEUE_TYPE = "queueType";
  private static final List<String> PACING =
      List.of(
          "producerCreationDelay",
          "producerCreationBatchSize",
          "consumerCreationDelay",
          "consumerCreationBatchSize");
  private static final Pattern URI = Pattern.compile("(?i)(amqps?://(?:.*@)?)([^/@]+)(/[^@]*)?");

  @Override
  public String driverClass() {
    return "io.openmessaging.benchmark.driver.rabbitmq.RabbitMqBenchmarkDriver";
  }

  @Override
  public Set<String> keys() {
    Set<String> keys = new TreeSet<>(PACING);
    keys.addAll(List.of(URIS, PERSISTENCE, QUEUE_TYPE));
    return keys;
  }

  @Override
  public Imported read(DriverFile file, Context context) {
    Entry absent = new Entry("", file.path().toString());
    Entry typed = file.get(QUEUE_TYPE).orElse(new Entry("classic", absent.place()));
    String type =
        Names.normalize(context.settings().getOrDefault("topic.x-queue-type", typed.text()));
    Entry persistence = file.get(PERSISTENCE).orElse(new Entry("false", absent.place()));
    List<Setting> settings = new ArrayList<>();
    List<String> notes = new ArrayList<>();
    settings.add(typed.setting(Scope.TOPIC, "x-queue-type", Names.normalize(typed.text())));
    if (type.equals("classic")) {
      settings.add(persistence.setting(Scope.PRODUCER, "persistent", persistence.text()));
    } else if (!Names.normalize(persistence.text()).equals("true")) {
      notes.add(
          "messagePersistence is left out: a " + type + " queue writes every message to disk.");
    }
    // That is how the benchmark's consumers work, unless the flags ask for something that cannot.
    if (!type.equals("stream")
        && context.settings().keySet().stream()
            .noneMatch(it -> it.matches(".*\\.(prefetch|ack-every|auto-ack)"))) {
      settings.add(absent.setting(Scope.CONSUMER, "auto-ack", "true"));
    }
    if (PACING.stream().anyMatch(key -> file.get(key).isPresent())) {
      notes.add("The creation delays are not needed: clients connect before the clock starts.");
    }
    return new Imported(
        file.get(URIS).flatMap(RabbitDriverImport::target), Optional.empty(), settings, notes);
  }

  /** One URL for all the nodes, if they differ only in their hosts. */
  private static Optional<Entry> target(Entry uris) {
    Set<String> rests = new HashSet<>();
    List<String> hosts = new ArrayList<>();
    String start = "";
    String path = "";
    for (String uri : uris.text().split(",\\s*(?=(?i)amqps?://)", -1)) {
      Matcher parts = URI.matcher(uri.strip());
      if (!parts.matches()) {
        throw new BadInputException("each of amqpUris is written amqp://HOST:PORT.")
            .at(uris.place());
      }
      start = parts.group(1);
      path = Objects.requireNonNullElse(parts.group(3), "");
      rests.add(start + path);
      hosts.add(parts.group(2));
    }
    return rests.size() == 1
        ? Optional.of(new Entry(start + String.join(",", hosts) + path, uris.place()))
        : Optional.empty();
  }
}
