// Stands in for Visual Studio's leak reports, which go to its debugger's window.
#pragma once
#define _CrtSetDbgFlag(...) 0
#define _CrtSetReportMode(...) 0
#define _CrtSetReportFile(...) 0
#define _CrtDumpMemoryLeaks() 0
