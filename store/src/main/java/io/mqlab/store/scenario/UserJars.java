package io.mqlab.store.scenario;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Causes;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.jar.JarFile;

/** The user's jars, such as those of {@code --client-jar}. */
public final class UserJars {
  // Loaded once: a class from a second loader would be another class.
  private static final Map<List<?>, ClassLoader> LOADERS = new ConcurrentHashMap<>();

  private UserJars() {}

  /** It runs nothing by itself, but whatever is given the loader may. */
  public static ClassLoader loader(List<Path> jars, ClassLoader parent) {
    return jars.isEmpty()
        ? parent
        : LOADERS.computeIfAbsent(
            List.of(jars, parent),
            unused ->
                new URLClassLoader(jars.stream().map(UserJars::open).toArray(URL[]::new), parent));
  }

  /** A class loader passes over a file that it cannot read, and says nothing. */
  private static URL open(Path jar) {
    try (JarFile unused = new JarFile(jar.toFile())) {
      return jar.toUri().toURL();
    } catch (NoSuchFileException e) {
      throw new BadInputException(jar + ": there is no such file.", e);
    } catch (IOException e) {
      throw new BadInputException(jar + " is not a jar: " + Causes.rootMessage(e) + ".", e);
    }
  }
}
