package io.mqlab.rocketmq.deploy;

import static org.apache.commons.lang3.exception.ExceptionUtils.getRootCauseMessage;
import static org.apache.commons.lang3.reflect.FieldUtils.writeField;
import static org.apache.commons.lang3.reflect.MethodUtils.invokeMethod;
import static org.apache.commons.lang3.reflect.MethodUtils.invokeStaticMethod;

/**
 * The main class of a controller's process behind mqlab's relay. A controller would bind the port
 * that the list of peers gives for it, which is the relay's.
 *
 * <p>It runs on the server's class path, as {@link BrokerLauncher} does.
 */
public final class ControllerLauncher {
  static final String NAME_SERVER = "org.apache.rocketmq.namesrv.NamesrvStartup";
  static final String CONTROLLER = "org.apache.rocketmq.controller.ControllerStartup";

  private ControllerLauncher() {}

  /** Takes the main class that it stands in for, the configuration file, and the port to bind. */
  public static void main(String[] arguments) {
    try {
      start(create(arguments[0], arguments[1]), Integer.parseInt(arguments[2]));
    } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
      BrokerLauncher.fail("start this release's controller", e);
    }
  }

  private static Object create(String mainClass, String config)
      throws ReflectiveOperationException {
    Class<?> startup = Class.forName(mainClass);
    Object arguments = new String[] {"-c", config};
    if (mainClass.equals(CONTROLLER)) {
      return startup.getMethod("createControllerManager", String[].class).invoke(null, arguments);
    }
    startup.getMethod("main0", String[].class).invoke(null, arguments);
    return invokeStaticMethod(startup, "createControllerManager");
  }

  private static void start(Object manager, int port) throws ReflectiveOperationException {
    if (!(Boolean) invokeMethod(manager, "initialize")) {
      throw new IllegalStateException("it did not initialize");
    }
    Object listener = BrokerLauncher.dledgerListener(invokeMethod(manager, "getController"));
    writeField(listener, "listenPort", port, true);
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(manager)));
    invokeMethod(manager, "start");
  }

  private static void stop(Object manager) {
    try {
      invokeMethod(manager, "shutdown");
    } catch (ReflectiveOperationException e) {
      BrokerLauncher.log("ERROR the controller did not stop cleanly: " + getRootCauseMessage(e));
    }
  }
}
