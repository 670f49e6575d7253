<project default="run">
  <target name="run">
    <mkdir dir="out/classes"/>
    <javac srcdir="src/main/java" destdir="out/classes" includeantruntime="false" fork="true"/>
    <jar destfile="out/greeting.jar" basedir="out/classes">
      <manifest><attribute name="Main-Class" value="Greeting"/></manifest>
    </jar>
    <java jar="out/greeting.jar" fork="true" failonerror="true"/>
  </target>
</project>
