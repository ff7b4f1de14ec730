package io.mqlab.rocketmq.files;

import io.mqlab.ability.settings.AppFile;
import io.mqlab.ability.settings.ClientFormats;
import io.mqlab.ability.settings.FileKey;
import io.mqlab.ability.settings.FileReading;
import io.mqlab.api.Names;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Settings;
import io.mqlab.rocketmq.settings.ClientSettings;
import java.util.Set;

/** Reads a file whose keys are the names of the Java client's setters. */
public final class RocketFormats implements ClientFormats {
  // To drop TLS, a namespace or a framework's spelling of retries or keys would mislead.
  private static final String MATTERS =
      "useTLS|namespace.*|(?i)(rocketmq|producer|consumer)\\..*(retry|tls|(access|secret).?key).*";

  @Override
  public Settings read(AppFile file) {
    FileReading reading = file.reading();
    for (FileKey key : file.keys()) {
      boolean scoped = key.key().matches("(producer|consumer)\\..+");
      Scope scope = scoped ? Scope.parse(key.key().split("\\.", 2)[0]) : Scope.CLIENT;
      String name = scoped ? key.key().split("\\.", 2)[1] : key.key();
      Set<String> offered = ClientSettings.offered(scope);
      if (offered.contains(name)) {
        reading.apply(key, scope, name, file.value(key));
      } else if (name.matches(MATTERS)) {
        reading.refuse(
            key, null, "mqlab's clients do not take it. docs/rocketmq.md lists what they do.");
      } else if (ClientSettings.PRODUCER.names().contains(name)
          || ClientSettings.CONSUMER.names().contains(name)) {
        reading.override(key, "mqlab sets up its own clients, groups and threads");
      } else if (Names.resemblesAny(name, offered)) {
        reading.refuseTypo(key, name, offered);
      }
    }
    return reading.finish("the RocketMQ client's properties", "no setting of RocketMQ's clients");
  }
}
