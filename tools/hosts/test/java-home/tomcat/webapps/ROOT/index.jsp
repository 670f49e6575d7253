Served by <%= System.getProperty("java.vm.name") %>
