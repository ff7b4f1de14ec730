package io.mqlab.kafka.files;

import io.mqlab.ability.settings.AppFile;
import io.mqlab.ability.settings.ClientFormats;
import io.mqlab.ability.settings.FileKey;
import io.mqlab.api.scenario.FileUse;
import io.mqlab.api.scenario.KeyUse;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Settings;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Tells whose file it is: the Java client's, Spring Boot's or librdkafka's. */
public final class KafkaFormats implements ClientFormats {
  public static final String JAVA = "the Java client's properties";
  public static final String SPRING = "Spring Boot's settings for Kafka";
  public static final String LIBRDKAFKA = "librdkafka's settings";

  @Override
  public List<String> names() {
    return List.of("java", "librdkafka");
  }

  @Override
  public Settings read(AppFile file) {
    JavaClient client = new JavaClient(file);
    List<FileKey> spring = file.under("spring.kafka");
    if (!spring.isEmpty()) {
      if (file.format().filter("librdkafka"::equals).isPresent()) {
        throw spring.get(0).problem("is Spring Boot's, so the file is not librdkafka's.");
      }
      new SpringKafka(client).read();
      return client.finish(SPRING);
    }
    // What is for one kind of client beats what is for all, wherever it stands.
    List<PlainKey> keys =
        file.keys().stream()
            .flatMap(key -> PlainKey.of(key).stream())
            .sorted(Comparator.comparing(key -> key.scope() != Scope.CLIENT))
            .toList();
    boolean onlyJava = keys.stream().anyMatch(PlainKey::onlyJavaTakes);
    // librdkafka refuses a name that it does not know, and Java passes over it.
    boolean librdkafka =
        !onlyJava
            && (keys.stream().anyMatch(PlainKey::onlyLibrdkafkaTakes)
                || file.path().getFileName().toString().matches(".*(rdkafka|kcat|kafkacat).*"));
    if (file.format().map("librdkafka"::equals).orElse(librdkafka)) {
      new Librdkafka(client, keys).read();
      return client.finish(LIBRDKAFKA);
    }
    keys.forEach(key -> client.putProperty(key.written(), key.scope(), key.name()));
    if (keys.stream().anyMatch(key -> JavaClient.owner(key.name()) == Scope.CONSUMER)) {
      client.consumerDefaults();
    }
    if (!onlyJava && file.format().isEmpty() && !keys.isEmpty()) {
      file.reading().note(Librdkafka.differences(file.reading()));
    }
    return client.finish(JAVA);
  }

  @Override
  public Settings login(Path jaasFile) {
    return Jaas.settings(jaasFile);
  }

  /** The account of the file that {@code --config} or {@code --client-config} named. */
  public static Optional<FileUse> fileOf(Settings settings) {
    return settings.files().stream()
        .filter(file -> List.of(JAVA, SPRING, LIBRDKAFKA).contains(file.format()))
        .findFirst();
  }

  /** As {@link Settings#spell}, but also for a client's setting that the file still lacks. */
  public static String spell(Settings settings, String name, String value) {
    String[] parts = name.split("\\.", 2);
    Scope scope = Scope.parse(parts[0]);
    boolean given =
        settings.in(scope).containsKey(parts[1]) || settings.in(Scope.CLIENT).containsKey(parts[1]);
    FileUse file = fileOf(settings).orElse(null);
    if (file == null || given || !scope.isKindOfClient()) {
      return settings.spell(name, value);
    }
    String key =
        switch (file.format()) {
          case SPRING -> SpringKafka.key(scope, parts[1]);
          case LIBRDKAFKA -> Librdkafka.key(parts[1]);
          default -> parts[1];
        };
    return new KeyUse(file.file(), null, key, KeyUse.Outcome.DEFAULT, name, null, null)
        .spell(value);
  }
}
