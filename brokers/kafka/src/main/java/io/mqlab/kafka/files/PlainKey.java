package io.mqlab.kafka.files;

import io.mqlab.ability.settings.FileKey;
import io.mqlab.api.scenario.Scope;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A key under a client's own name, less what leads it: {@code producer.}, {@code [consumer]},
 * kcat's {@code topic.} and the like.
 *
 * @param dotNet whether it is written as in .NET, {@code LingerMs}
 */
record PlainKey(FileKey written, Scope scope, String name, boolean dotNet) {
  private static final Pattern LEAD =
      Pattern.compile(
          "(?i)((kafka|producer|consumer)[_-]?(client|config|settings|options)?"
              + "|(lib)?rdkafka|default|topic|config|properties|common)\\.");

  /** Empty for a key that stands in a section or under a prefix that is not a client's. */
  static Optional<PlainKey> of(FileKey key) {
    String name = key.section().isEmpty() ? key.key() : key.section() + "." + key.key();
    Scope scope = Scope.CLIENT;
    for (Matcher lead = LEAD.matcher(name); !isKnown(name) && lead.reset(name).lookingAt(); ) {
      String word = lead.group().toLowerCase(Locale.ROOT);
      scope =
          word.startsWith("producer")
              ? Scope.PRODUCER
              : word.startsWith("consumer") ? Scope.CONSUMER : scope;
      name = name.substring(lead.end());
    }
    String dotted = StrayKeys.dotted(name);
    if (name.matches("[A-Z][a-z][A-Za-z]*") && Librdkafka.knows(dotted)) {
      return Optional.of(new PlainKey(key, scope, dotted, true));
    }
    return isKnown(name) || name.equals(key.key())
        ? Optional.of(new PlainKey(key, scope, name, false))
        : Optional.empty();
  }

  private static boolean isKnown(String name) {
    return JavaClient.knows(name) || Librdkafka.knows(name);
  }

  boolean onlyJavaTakes() {
    return (JavaClient.knows(name) && !Librdkafka.knows(name))
        || written.value().startsWith("org.apache.kafka.")
        || written.key().matches("(?i)spring[._].*");
  }

  boolean onlyLibrdkafkaTakes() {
    // "debug" could be anyone's.
    return Librdkafka.knows(name)
        && !name.equals("debug")
        && (dotNet
            || !JavaClient.knows(name)
            || !written.section().isEmpty()
            || (name + "=" + written.value())
                .matches(
                    "auto.offset.reset=(smallest|beginning|largest|end|error)|linger.ms=.*\\..*"
                        + "|partition.assignment.strategy=(range|roundrobin|cooperative).*"));
  }
}
