import com.sun.jdi.*;
import com.sun.jdi.connect.*;
import com.sun.jdi.event.*;
import com.sun.jdi.request.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.Callable;

/** Debugs Subject through JDI, as an IDE does, and prints what it sees. Arguments: port, source, folder of changed classes. */
public class Tour {
  static VirtualMachine vm;
  static EventRequestManager requests;
  static List<String> source;
  static ThreadReference main;
  static ClassType subject;
  static final List<String> unloaded = new ArrayList<>();

  public static void main(String[] args) throws Exception {
    source = Files.readAllLines(Path.of(args[1]));
    AttachingConnector connector = Bootstrap.virtualMachineManager().attachingConnectors().stream()
        .filter(c -> c.name().endsWith("ProcessAttach")).findFirst().orElseThrow();
    Map<String, Connector.Argument> settings = connector.defaultArguments();
    settings.get("pid").setValue(args[0]);
    vm = connector.attach(settings);
    requests = vm.eventRequestManager();
    start();
    classes();
    values();
    steps();
    exceptions();
    watches();
    frames();
    swap(Path.of(args[2]));
    threads();
    hot();
    end();
  }

  static void say(Object... parts) {
    StringJoiner line = new StringJoiner(" ");
    for (Object part : parts) line.add(show(part));
    System.out.println(line);
  }

  /** Without ids. */
  static String show(Object what) {
    if (what instanceof Collection<?> all) return all.stream().map(Tour::show).toList().toString();
    // Each VM writes the classes of lambdas in its own way, and HotSpot's step into one passes its first instruction.
    if (what instanceof Location at && at.declaringType().name().contains("$$Lambda")) return "proxy " + at.lineNumber();
    if (what instanceof Location at && at.method().isSynthetic()) return at.method().name() + ":" + at.lineNumber();
    if (what instanceof Location at) return at.declaringType().name() + "." + at.method().name() + ":" + at.lineNumber() + "@" + at.codeIndex();
    if (what instanceof ThreadReference thread) return "thread " + thread.name();
    if (what instanceof ArrayReference array) return array.type().name() + show(array.getValues());
    if (what instanceof ReferenceType type) return type.name();
    if (what instanceof ObjectReference object && !(what instanceof StringReference))
      return object.getClass().getSimpleName() + ":" + object.type().name();
    return String.valueOf(what);
  }

  static String attempt(Callable<Object> action) {
    try {
      return show(action.call());
    } catch (InvocationException e) {
      return "threw " + show(e.exception());
    } catch (Exception | LinkageError e) {
      return e.getClass().getSimpleName() + (e instanceof UnsupportedOperationException ? ": " + e.getMessage() : "");
    }
  }

  static int line(String name) {
    for (int i = 0; i < source.size(); i++) if (source.get(i).endsWith("// " + name)) return i + 1;
    throw new IllegalArgumentException(name);
  }

  static EventSet next() throws Exception {
    for (;;) {
      EventSet events = Objects.requireNonNull(vm.eventQueue().remove(90_000), "no event");
      if (!(events.iterator().next() instanceof ClassUnloadEvent)) return events;
      for (Event event : events) unloaded.add(((ClassUnloadEvent) event).className());
    }
  }

  static ClassType type(String name) {
    return (ClassType) vm.classesByName(name).get(0);
  }

  static BreakpointRequest breakAt(ReferenceType type, String name) throws Exception {
    BreakpointRequest request = requests.createBreakpointRequest(type.locationsOfLine(line(name)).get(0));
    request.enable();
    return request;
  }

  /** Resumes until that line, and prints the other events on the way. */
  static void runTo(ReferenceType type, String name) throws Exception {
    BreakpointRequest request = breakAt(type, name);
    for (boolean isThere = false; !isThere; ) {
      vm.resume();
      for (Event event : next()) {
        isThere |= event.request() == request;
        describe(event);
      }
    }
    requests.deleteEventRequest(request);
  }

  static void describe(Event event) {
    String kind = event.getClass().getSimpleName().replace("EventImpl", "");
    if (event instanceof ExceptionEvent e) say(kind, e.exception(), e.location(), "to", e.catchLocation());
    else if (event instanceof ModificationWatchpointEvent e) say(kind, e.field(), e.object(), e.valueCurrent(), e.valueToBe(), e.location());
    else if (event instanceof WatchpointEvent e) say(kind, e.field(), e.object(), e.valueCurrent(), e.location());
    else if (event instanceof MethodExitEvent e) say(kind, e.returnValue(), e.location());
    else if (event instanceof LocatableEvent e) say(kind, e.thread(), e.location());
    else if (event instanceof ThreadStartEvent e) say(kind, e.thread());
    else if (event instanceof ClassPrepareEvent e) say(kind, e.referenceType(), e.referenceType().isPrepared(), e.thread());
    else say(kind);
  }

  static Value local(int depth, String name) throws Exception {
    return main.frame(depth).getValue(main.frame(depth).visibleVariableByName(name));
  }

  static void setLocal(String name, Value value) throws Exception {
    main.frame(0).setValue(main.frame(0).visibleVariableByName(name), value);
  }

  static void printStack() throws Exception {
    for (StackFrame frame : main.frames()) {
      say("  at", frame.location(), frame.thisObject(), frame.getArgumentValues().size());
      for (LocalVariable variable : frame.visibleVariables())
        say("    ", variable.name(), variable.genericSignature(), variable.isArgument(), frame.getValue(variable));
    }
  }

  static ClassType prepare(String name) throws Exception {
    ClassPrepareRequest request = requests.createClassPrepareRequest();
    request.addClassFilter(name);
    request.addCountFilter(1);
    request.enable();
    vm.resume();
    ClassPrepareEvent event = (ClassPrepareEvent) next().iterator().next();
    describe(event);
    return (ClassType) event.referenceType();
  }

  static void start() throws Exception {
    EventSet events = next();
    main = ((VMStartEvent) events.iterator().next()).thread();
    say("start", main, events.suspendPolicy(), main.suspendCount(), main.isSuspended(), main.threadGroup().name());
    say(vm.topLevelThreadGroups().get(0).name(), ((PathSearchingVirtualMachine) vm).classPath().size());
    say(vm.canPopFrames(), vm.canRedefineClasses(), vm.canForceEarlyReturn(), vm.canGetMethodReturnValues(), vm.canGetModuleInfo());
    subject = prepare("Subject");
    runTo(subject, "values");
  }

  static void classes() throws Exception {
    for (String name : List.of("Subject", "Subject$Box", "Subject$Shape", "java.util.Map$Entry", "int[]", "java.lang.String[]")) {
      ReferenceType type = vm.classesByName(name).get(0);
      say(type, type.signature(), type.genericSignature(), type.isPrepared(), type.classLoader(), type.module().name());
      say(attempt(type::sourceName), attempt(type::sourceDebugExtension), attempt(type::majorVersion), type.classObject().reflectedType());
      if (type instanceof ArrayType) continue;
      say(type.modifiers() & ~0x20, type.isInitialized(), type.constantPoolCount(), Arrays.hashCode(type.constantPool()));
      for (Field field : type.fields()) say("  ", field.name(), field.signature(), field.genericSignature(), field.modifiers() & 0xff);
      for (Method method : type.methods()) {
        say("  ", method, method.genericSignature(), method.modifiers(), method.isSynthetic(), Arrays.hashCode(method.bytecodes()));
        say("    ", attempt(method::allLineLocations), attempt(() -> method.variables().stream().map(LocalVariable::name).toList()));
      }
    }
    ClassType box = type("Subject$Box");
    say(box.superclass(), box.interfaces(), new TreeSet<>(subject.nestedTypes()), box.instances(0), vm.instanceCounts(List.of(box))[0]);
    say(subject.classLoader().visibleClasses().contains(box), subject.classLoader().definedClasses().contains(type("java.lang.String")));
    say(vm.allModules().stream().anyMatch(module -> "java.base".equals(module.name())), subject.module().classLoader());
  }

  static void values() throws Exception {
    printStack();
    ObjectReference box = (ObjectReference) local(0, "box");
    ArrayReference ints = (ArrayReference) local(0, "ints");
    StringReference kept = vm.mirrorOf("kept"), dropped = vm.mirrorOf("dropped");
    kept.disableCollection();
    runTo(subject, "moved");
    say(box.equals(local(0, "box")), kept.isCollected(), dropped.isCollected(), attempt(dropped::value));
    say(ints.referringObjects(0), subject.getValue(subject.fieldByName("text")).toString().codePoints().boxed().toList());
    ClassType type = (ClassType) box.type();
    say(box.getValue(type.fieldByName("inherited")), type.getValue(type.fieldByName("made")), attempt(() -> ints.getValues(1, 2)));

    Method who = type.methodsByName("who").get(0);
    say(attempt(() -> box.invokeMethod(main, type.superclass().methodsByName("who").get(0), List.of(), 0)));
    say(attempt(() -> box.invokeMethod(main, type.superclass().methodsByName("who").get(0), List.of(), ObjectReference.INVOKE_NONVIRTUAL)));
    say(attempt(() -> box.invokeMethod(main, type.methodsByName("kind").get(0), List.of(), ObjectReference.INVOKE_SINGLE_THREADED)));
    say(attempt(() -> box.invokeMethod(main, type.methodsByName("fail").get(0), List.of(), 0)));
    InterfaceType shape = type.interfaces().get(0);
    say(attempt(() -> shape.invokeMethod(main, shape.methodsByName("sides").get(0), List.of(), 0)));
    ClassType math = type("java.lang.Math"), system = type("java.lang.System");
    say(attempt(() -> math.invokeMethod(main, math.concreteMethodByName("max", "(JJ)J"), List.of(vm.mirrorOf(1L << 50), vm.mirrorOf(2L)), 0)));
    say(attempt(() -> system.invokeMethod(main, system.concreteMethodByName("gc", "()V"), List.of(), 0)));
    ObjectReference made = type.newInstance(main, type.methodsByName("<init>").get(0), List.of(kept), 0);
    made.disableCollection();
    say(attempt(() -> made.invokeMethod(main, who, List.of(), 0)), main.suspendCount(), main.frameCount());
    ThreadReference other = vm.allThreads().stream().filter(t -> t.name().equals("Finalizer")).findFirst().orElseThrow();
    say(attempt(() -> made.invokeMethod(other, who, List.of(), 0)));
    ArrayReference fresh = ((ArrayType) ints.type()).newInstance(2);
    fresh.setValue(1, vm.mirrorOf(99));
    say(fresh, attempt(() -> ((ArrayType) ints.type()).newInstance(Integer.MAX_VALUE - 8)));

    setLocal("z", vm.mirrorOf(false));
    setLocal("b", vm.mirrorOf((byte) -128));
    setLocal("c", vm.mirrorOf('\uffff'));
    setLocal("s", vm.mirrorOf((short) -1));
    setLocal("i", vm.mirrorOf(-5));
    setLocal("j", vm.mirrorOf(Long.MIN_VALUE));
    setLocal("f", vm.mirrorOf(0.1f));
    setLocal("d", vm.mirrorOf(1e300));
    setLocal("box", made);
    setLocal("ints", fresh);
    made.setValue(type.fieldByName("inherited"), vm.mirrorOf(8));
    ((ArrayReference) local(0, "mixed")).setValue(4, kept);
    subject.setValue(subject.fieldByName("counter"), vm.mirrorOf(40));
    made.enableCollection();
  }

  static void step(int size, int depth, int count) throws Exception {
    for (int i = 0; i < count; i++) {
      StepRequest request = requests.createStepRequest(main, size, depth);
      for (String pattern : List.of("java.*", "jdk.*", "sun.*")) request.addClassExclusionFilter(pattern);
      request.addCountFilter(1);
      request.enable();
      vm.resume();
      for (Event event : next()) describe(event);
      requests.deleteEventRequest(request);
    }
  }

  static void steps() throws Exception {
    runTo(subject, "steps");
    step(StepRequest.STEP_MIN, StepRequest.STEP_INTO, 4);
    step(StepRequest.STEP_LINE, StepRequest.STEP_OUT, 1);
    step(StepRequest.STEP_MIN, StepRequest.STEP_OVER, 3);
    step(StepRequest.STEP_LINE, StepRequest.STEP_OVER, 6);
    for (int i = 0; i < 40 && main.frame(0).location().lineNumber() != line("recursion"); i++)
      step(StepRequest.STEP_LINE, StepRequest.STEP_INTO, 1);
    BreakpointRequest inside = breakAt(subject, "recursion");
    step(StepRequest.STEP_LINE, StepRequest.STEP_OVER, 1);
    step(StepRequest.STEP_LINE, StepRequest.STEP_INTO, 2);
    requests.deleteEventRequest(inside);
    step(StepRequest.STEP_LINE, StepRequest.STEP_OVER, 3);
    say(main.frameCount());
  }

  static void exceptions() throws Exception {
    runTo(subject, "exceptions");
    ExceptionRequest request = requests.createExceptionRequest(type("java.lang.RuntimeException"), true, false);
    request.addThreadFilter(main);
    request.addClassExclusionFilter("java.lang.System");
    request.enable();
    vm.resume();
    describe(next().iterator().next());
    printStack();
    ObjectReference box = type("Subject$Box").newInstance(main, type("Subject$Box").methodsByName("<init>").get(0), Collections.singletonList(null), 0);
    say(box, main.frameCount());
    runTo(subject, "caught");
    requests.deleteEventRequest(request);
  }

  static void watches() throws Exception {
    runTo(subject, "watched");
    ClassType box = type("Subject$Box");
    MethodEntryRequest entry = requests.createMethodEntryRequest();
    entry.addClassFilter("Subject*");
    MethodExitRequest exit = requests.createMethodExitRequest();
    exit.addThreadFilter(main);
    exit.addClassFilter(subject);
    List<EventRequest> all = List.of(entry, exit,
        requests.createAccessWatchpointRequest(box.fieldByName("inherited")),
        requests.createModificationWatchpointRequest(box.fieldByName("inherited")),
        requests.createModificationWatchpointRequest(box.fieldByName("made")));
    for (EventRequest request : all) request.enable();
    runTo(subject, "unwatched");
    requests.deleteEventRequests(all);
  }

  static void frames() throws Exception {
    runTo(subject, "pop");
    for (MonitorInfo monitor : main.ownedMonitorsAndFrames()) say(monitor.monitor(), monitor.stackDepth());
    main.popFrames(main.frame(1));
    say(main.frame(0).location(), main.ownedMonitors(), attempt(() -> { main.popFrames(main.frame(0)); return "popped"; }));
    runTo(subject, "pop");
    setLocal("n", vm.mirrorOf(5));
    main.popFrames(main.frame(0));
    say(main.frame(0).location(), main.ownedMonitors());
    runTo(subject, "force");
    main.forceEarlyReturn(vm.mirrorOf(1L << 33));
    step(StepRequest.STEP_MIN, StepRequest.STEP_INTO, 1);
  }

  static void swap(Path changed) throws Exception {
    ClassType swapped = prepare("Subject$Swapped");
    runTo(swapped, "swapped");
    for (String name : List.of("Subject$Late.class", "more/Subject$Swapped.class", "Subject$Swapped.class")) {
      byte[] bytes = Files.readAllBytes(changed.resolve(name));
      say(attempt(() -> { vm.redefineClasses(Map.of(swapped, Arrays.copyOf(bytes, 50))); return "cut"; }));
      say(attempt(() -> { vm.redefineClasses(Map.of(swapped, bytes)); return "redefined"; }));
    }
    say(main.frame(0).location().method().isObsolete(), main.frame(1).location().method().isObsolete(), main.frame(1).location());
    runTo(swapped, "after swap");
    runTo(swapped, "swapped");
  }

  static void threads() throws Exception {
    runTo(subject, "threads");
    ThreadStartRequest starts = requests.createThreadStartRequest();
    starts.enable();
    runTo(subject, "all blocked");
    requests.deleteEventRequest(starts);
    ThreadGroupReference group = (ThreadGroupReference) local(0, "group");
    say(group.name(), group.parent().name(), group.parent().threadGroups().contains(group), group.threads());
    for (ThreadReference thread : group.threads())
      say(thread, thread.status(), thread.suspendCount(), thread.currentContendedMonitor(), thread.ownedMonitors(), thread.frame(0).location().lineNumber());
    for (String name : List.of("LOCK", "SIGNAL")) {
      ObjectReference monitor = (ObjectReference) subject.getValue(subject.fieldByName(name));
      say(monitor.owningThread(), monitor.entryCount(), monitor.waitingThreads());
    }
    ThreadReference waiter = (ThreadReference) local(0, "waiter"), sleeper = (ThreadReference) local(0, "sleeper");
    ClassType problem = type("java.lang.IllegalStateException");
    sleeper.stop(problem.newInstance(main, problem.concreteMethodByName("<init>", "()V"), List.of(), 0));
    waiter.interrupt();
    runTo(subject, "joined");
    say(waiter.status(), waiter.threadGroup(), attempt(waiter::frames));
  }

  static void hot() throws Exception {
    runTo(subject, "hot");
    vm.resume();
    say(attempt(main::frames));
    while (((IntegerValue) subject.getValue(subject.fieldByName("laps"))).value() < 6) Thread.sleep(10);
    BreakpointRequest request = requests.createBreakpointRequest(subject.locationsOfLine(line("mix")).get(0));
    request.setSuspendPolicy(EventRequest.SUSPEND_EVENT_THREAD);
    request.addCountFilter(3);
    // JDI drops an event that comes before it has noted the id of the request, and this one comes only once.
    vm.suspend();
    request.enable();
    vm.resume();
    describe(next().iterator().next());
    int n = ((IntegerValue) local(0, "n")).value();
    say(local(0, "unread").equals(vm.mirrorOf(n * 3)), local(0, "local"), local(1, "dead"), local(1, "label"), local(1, "n").equals(local(0, "n")));
    say(vm.allThreads().stream().filter(ThreadReference::isSuspended).toList());
    subject.setValue(subject.fieldByName("spins"), vm.mirrorOf(false));
    runTo(subject, "cooled");
    ExceptionRequest thrown = requests.createExceptionRequest(null, true, false);
    thrown.addClassFilter(subject);
    thrown.enable();
    runTo(subject, "unloading");
    requests.deleteEventRequest(thrown);
  }

  static void end() throws Exception {
    ClassUnloadRequest unload = requests.createClassUnloadRequest();
    unload.addClassFilter("Subject*");
    unload.setSuspendPolicy(EventRequest.SUSPEND_NONE);
    unload.enable();
    requests.createExceptionRequest(null, false, true).enable();
    requests.createVMDeathRequest().enable();
    vm.resume();
    describe(next().iterator().next());
    vm.resume();
    EventSet death = next();
    say(death.size(), death.suspendPolicy(), subject.getValue(subject.fieldByName("counter")), unloaded);
    vm.resume();
    describe(next().iterator().next());
  }
}
