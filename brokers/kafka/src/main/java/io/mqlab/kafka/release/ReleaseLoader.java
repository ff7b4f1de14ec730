package io.mqlab.kafka.release;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Causes;
import io.mqlab.api.Io;
import io.mqlab.api.scenario.ClientRelease;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Loads another release of Kafka's clients, and a second copy of those of mqlab's classes that call
 * its producer or consumer. So those may use only what release 2.8 has. All else stays on mqlab's
 * own release: the admin client, the end markers and the last read, by which the others are judged.
 */
public final class ReleaseLoader extends URLClassLoader {
  private static final Pattern COPIED =
      Pattern.compile(
          "io\\.mqlab\\.kafka\\.(release\\.LoadedLibrary|client\\.(?!ConsumerGroup\\b)\\w+"
              + "|transactions\\.(PipelineClient|Transformer|NumberRecords))(\\$.*)?");
  // The one type that both sides pass to each other. It is the same in every release.
  private static final String SHARED = "org.apache.kafka.common.TopicPartition";
  private static final Map<ClientRelease, ClientLibrary> LOADED = new ConcurrentHashMap<>();

  static {
    registerAsParallelCapable();
  }

  private ReleaseLoader(ClientRelease release) {
    super(
        release.jars().stream()
            .map(jar -> Io.attempt("use " + jar, () -> jar.toUri().toURL()))
            .toArray(URL[]::new),
        ReleaseLoader.class.getClassLoader());
  }

  static ClientLibrary library(ClientRelease release) {
    return LOADED.computeIfAbsent(release, it -> new ReleaseLoader(it).library());
  }

  /**
   * Kafka finds classes through the thread's loader, which must be that of the caller's release.
   */
  public static <T> T within(Class<?> caller, Supplier<T> action) {
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    if (caller.getClassLoader() instanceof ReleaseLoader release) {
      thread.setContextClassLoader(release);
    }
    try {
      return action.get();
    } finally {
      thread.setContextClassLoader(before);
    }
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      if (loaded != null) {
        return loaded;
      }
      String file = name.replace('.', '/') + ".class";
      if (COPIED.matcher(name).matches()) {
        byte[] code = Io.attempt("read " + file, () -> ownCode(file));
        return defineClass(name, code, 0, code.length);
      }
      // What the release lacks must not come from mqlab's own. Logging stays mqlab's, and silent.
      boolean its =
          name.startsWith("org.apache.kafka.")
              ? !name.equals(SHARED)
              : !name.startsWith("org.slf4j.") && findResource(file) != null;
      return its ? findClass(name) : super.loadClass(name, resolve);
    }
  }

  /** Its own first, such as the file that holds its version. */
  @Override
  public @Nullable URL getResource(String name) {
    URL own = findResource(name);
    return own != null ? own : super.getResource(name);
  }

  private byte[] ownCode(String file) throws IOException {
    try (InputStream code = getParent().getResourceAsStream(file)) {
      return Objects.requireNonNull(code).readAllBytes();
    }
  }

  private ClientLibrary library() {
    try {
      return (ClientLibrary)
          loadClass(LoadedLibrary.class.getName()).getConstructor().newInstance();
    } catch (ReflectiveOperationException | LinkageError e) {
      throw new CannotRunException(
          "cannot run that release of kafka-clients: " + Causes.root(e) + ".", e);
    }
  }
}
