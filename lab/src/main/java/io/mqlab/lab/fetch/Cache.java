package io.mqlab.lab.fetch;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Causes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The folder that holds fetched brokers, and by default the data of running nodes. */
public record Cache(Path path) {
  public static Cache from(Map<String, String> environment) {
    Function<String, Optional<Path>> variable =
        name -> Optional.ofNullable(environment.get(name)).filter(v -> !v.isBlank()).map(Path::of);
    Path home = variable.apply("HOME").orElse(Path.of(System.getProperty("user.home")));
    Path usual = variable.apply("XDG_CACHE_HOME").orElse(home.resolve(".cache")).resolve("mqlab");
    return new Cache(variable.apply("MQLAB_CACHE").orElse(usual).toAbsolutePath());
  }

  public Path folder(String name) {
    try {
      return Files.createDirectories(path.resolve(name));
    } catch (IOException e) {
      throw new CannotRunException(
          "cannot write to the cache %s (%s). Set MQLAB_CACHE to another folder."
              .formatted(path, Causes.ofFile(e)),
          e);
    }
  }
}
